import Vant from "vant";
import { addStyles } from "../kits/app.mjs";
import { showPeople } from "./vue.mjs";

addStyles("/lab/census/node_modules/vant/lib/index.css");
showPeople(
  `<van-cell-group><van-cell v-for="{ key, name } in rows" :key="key" :title="name" center>
    <van-button v-for="label in ['Call', 'Block']" size="small" @click="tap(name, label)">{{ label }}</van-button></van-cell></van-cell-group>`,
  Vant,
);
