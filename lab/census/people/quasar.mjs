import * as components from "quasar/dist/quasar.client.js";
import { addStyles } from "../kits/app.mjs";
import { showPeople } from "./vue.mjs";

addStyles("/lab/census/node_modules/quasar/dist/quasar.prod.css");
showPeople(
  `<q-list><q-item v-for="{ key, name } in rows" :key="key"><q-item-section>{{ name }}</q-item-section>
    <q-btn v-for="label in ['Call', 'Block']" flat :label="label" @click="tap(name, label)" /></q-item></q-list>`,
  components.Quasar,
  { components },
);
