import { useState } from "react";

import { pay } from "./payment";
import { title } from "./title";

export default function App() {
  const [count, setCount] = useState(0);
  return (
    <main>
      <h1>{title}</h1>
      <p>Round 0</p>
      <button onClick={() => setCount(count + 1)}>Added {count}</button>
      <button onClick={pay}>Check out</button>
    </main>
  );
}
