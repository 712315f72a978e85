export function Cart({ items }) {
  return (
    <main>
      <h1>Your cart</h1>
      {items.map((item) => (
        <p key={item}>{item}</p>
      ))}
      <button>Check out</button>
    </main>
  );
}
