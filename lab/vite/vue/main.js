import { createApp } from "vue";

import Cart from "./Cart.vue";

createApp(Cart, { items: ["Tea", "Rice"] }).mount("#app");
