// Memoises DOM queries for the length of one read. A read is synchronous, so the page cannot change during it.

/** @type {Map<unknown, unknown>[]} */
const caches = [];
let isReading = false;

/**
 * Outside a read, the returned function calls `compute` every time.
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
export function cachedPerRead(compute) {
  const cache = new Map();
  caches.push(cache);
  return (key) => {
    if (!isReading) return compute(key);
    let value = cache.get(key);
    if (value === undefined) {
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}

/** @type {<Result>(read: () => Result) => Result} */
export function withReadCache(read) {
  isReading = true;
  try {
    return read();
  } finally {
    isReading = false;
    for (const cache of caches) cache.clear();
  }
}
