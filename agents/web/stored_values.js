// The values of a site's storage as JSON. One that JSON cannot express is `[type, ...parts]`, and so is every array.

/** The host refuses JSON that is nested much deeper. */
const MAX_DEPTH = 450;

/** A value that `decodeValue` could not give back. The message names it. */
export class CannotHold extends Error {}
export class TooLarge extends Error {}

/** @type {(buffer: ArrayBufferLike) => string} */
function toBase64(buffer) {
  const bytes = new Uint8Array(buffer);
  const parts = [];
  for (let start = 0; start < bytes.length; start += 3 * 4096)
    parts.push(btoa(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + 3 * 4096))));
  return parts.join("");
}

/** @type {(text: string) => ArrayBuffer} */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes.buffer;
}

/** @type {(value: unknown) => unknown} */
function encodePrimitive(value) {
  if (typeof value === "string") return value.isWellFormed() ? value : ["Escaped", JSON.stringify(value)];
  if (typeof value === "bigint") return ["BigInt", String(value)];
  if (Object.is(value, -0)) return ["Number", "-0"];
  if (typeof value === "number" && !Number.isFinite(value)) return ["Number", String(value)];
  return value === undefined ? ["Undefined"] : value;
}

/** Encodes values until their binary parts alone are longer than the limit. */
export class ValueEncoder {
  /** @param {number} maxLength */
  constructor(maxLength) {
    this.room = maxLength;
  }

  /** @type {(size: number, read: () => ArrayBufferLike | Promise<ArrayBuffer>) => Promise<string>} */
  async encodeBytes(size, read) {
    this.room -= (size * 4) / 3;
    if (this.room < 0) throw new TooLarge();
    return toBase64(await read());
  }

  /** @type {(value: any, ancestors?: unknown[]) => Promise<unknown>} */
  async encode(value, ancestors = []) {
    if (typeof value !== "object" || value === null) return encodePrimitive(value);
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (type === "Date") return [type, String(value.getTime())];
    if (type === "RegExp") return [type, value.source, value.flags];
    if (type === "ArrayBuffer") return [type, await this.encodeBytes(value.byteLength, () => value)];
    if (ArrayBuffer.isView(value)) {
      const { buffer, byteOffset, byteLength } = value;
      return [type, await this.encodeBytes(byteLength, () => buffer.slice(byteOffset, byteOffset + byteLength))];
    }
    if (value instanceof Blob) {
      const details = value instanceof File ? [value.name, value.lastModified] : [];
      return [type, await this.encodeBytes(value.size, () => value.arrayBuffer()), value.type, ...details];
    }
    if (!["Array", "Set", "Map", "Object"].includes(type)) throw new CannotHold(`the ${type}`);
    if (type === "Array" && Object.keys(value).length !== value.length)
      throw new CannotHold("the array with gaps or named members");
    if (ancestors.includes(value)) throw new CannotHold("the value that contains itself");
    if (ancestors.length > MAX_DEPTH) throw new CannotHold("the deeply nested value");
    const path = [...ancestors, value];
    /** @type {unknown[]} */
    const encoded = [type];
    for (const inner of type === "Object" ? Object.entries(value).flat(1) : value)
      encoded.push(typeof inner === "object" ? await this.encode(inner, path) : encodePrimitive(inner));
    return encoded;
  }
}

/** @type {(value: any) => any} */
export function decodeValue(value) {
  if (!Array.isArray(value)) return value;
  const [type, ...parts] = value;
  const [text, option, name, lastModified] = parts;
  if (type === "Undefined") return undefined;
  if (type === "Escaped") return JSON.parse(text);
  if (type === "Number") return Number(text);
  if (type === "BigInt") return BigInt(text);
  if (type === "Date") return new Date(Number(text));
  if (type === "RegExp") return new RegExp(text, option);
  if (type === "ArrayBuffer") return fromBase64(text);
  if (type === "Blob") return new Blob([fromBase64(text)], { type: option });
  if (type === "File") return new File([fromBase64(text)], name, { type: option, lastModified });
  if (/^(\w+\d(Clamped)?Array|DataView)$/.test(type)) return new (Reflect.get(globalThis, type))(fromBase64(text));
  const items = parts.map(decodeValue);
  if (type === "Array") return items;
  if (type === "Set") return new Set(items);
  if (type === "Map") return new Map(items);
  if (type === "Object")
    return Object.fromEntries(items.flatMap((key, index) => (index % 2 ? [] : [[key, items[index + 1]]])));
  throw new Error(`a value has the unknown type ${type}`);
}
