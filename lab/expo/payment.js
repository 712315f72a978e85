export function pay() {
  throw new Error("No card");
}
