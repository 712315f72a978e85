import { mount } from "svelte";

import Cart from "./Cart.svelte";

mount(Cart, { target: document.getElementById("app"), props: { items: ["Tea", "Rice"] } });
