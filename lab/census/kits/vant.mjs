import Vant, { Locale } from "vant";
import english from "vant/es/locale/lang/en-US";
import { createApp } from "vue/dist/vue.esm-bundler.js";
import { addStyles, note, ready, screen } from "./app.mjs";

const screens = {
  lists: `<van-notice-bar mode="closeable" :scrollable="false" text="Free delivery today" />
    <van-tabs v-model:active="tab"><van-tab title="Tea" /><van-tab title="Pots" /><van-tab title="Cups" /></van-tabs>
    <van-dropdown-menu><van-dropdown-item v-model="order" :options="orders" /><van-dropdown-item title="Filter" /></van-dropdown-menu>
    <van-grid clickable><van-grid-item v-for="name in ['Green', 'Black', 'White', 'Gifts']" icon="gift-o" :text="name" @click="note(name)" /></van-grid>
    <van-cell title="Address" value="Home" is-link @click="note('address')" />
    <van-cell title="Points" value="120" /><van-cell title="Coupons" value="2" @click="note('coupons')" />
    <van-collapse v-model="open"><van-collapse-item title="Brewing" name="a">Three minutes</van-collapse-item></van-collapse>
    <van-card title="Sencha" desc="100 g" price="8.50" num="2" tag="New"><template #footer><van-button size="mini" @click="note('again')">Buy again</van-button></template></van-card>
    <van-tag closeable size="large" type="primary" @close="note('untag')">Organic</van-tag> <van-tag size="large" type="success">In stock</van-tag>
    <van-icon name="like-o" size="24" @click="note('like')" />
    <van-pagination v-model="page" :total-items="15" :items-per-page="5" prev-text="Previous" next-text="Next" />
    <van-tabbar v-model="place"><van-tabbar-item icon="home-o">Shop</van-tabbar-item><van-tabbar-item icon="cart-o" badge="5">Cart</van-tabbar-item><van-tabbar-item icon="user-o">Me</van-tabbar-item></van-tabbar>`,
  form: `<van-search v-model="query" show-action action-text="Cancel" placeholder="Search teas" @cancel="note('cancel')" />
    <van-field v-model="name" label="Name" placeholder="Your name" right-icon="info-o" @click-right-icon="note('info')" />
    <van-field label="City" model-value="Kyoto" readonly is-link @click="note('city')" />
    <van-cell title="Gift wrap" center><template #right-icon><van-switch v-model="wrapped" /></template></van-cell>
    <van-field label="Tins"><template #input><van-stepper v-model="tins" /></template></van-field>
    <van-field label="Strength"><template #input><van-slider v-model="strength" @update:model-value="note('strength')" /></template></van-field>
    <van-field label="Rating"><template #input><van-rate v-model="stars" /></template></van-field>
    <van-field label="Size"><template #input><van-radio-group v-model="size" direction="horizontal"><van-radio name="s">Small</van-radio><van-radio name="l">Large</van-radio></van-radio-group></template></van-field>
    <van-checkbox v-model="agreed" style="margin: 16px">Send me offers</van-checkbox>
    <van-tree-select height="150" :items="regions" v-model:main-active-index="region" v-model:active-id="town" />
    <van-submit-bar :price="1700" label="Total" button-text="Order" @submit="note('order')" />`,
  calendar: `<van-calendar title="Delivery" :poppable="false" :show-confirm="false" :row-height="44" :min-date="new Date(2030, 2, 4)" :max-date="new Date(2030, 2, 28)" style="height: 440px" />
    <van-picker title="Hour" :columns="hours" :visible-option-num="5" confirm-button-text="Done" cancel-button-text="Never mind" @confirm="note('done')" @cancel="note('never')" />`,
  sheet: `<van-action-sheet show title="Sencha" :duration="0" cancel-text="Cancel" :actions="[{name: 'Share'}, {name: 'Remove', subname: 'From the cart'}]"
    @select="note($event.name)" @cancel="note('cancel')" @click-overlay="note('outside')" />`,
};

addStyles("/lab/census/node_modules/vant/lib/index.css");
Locale.use("en-US", english);
const options = (...texts) => texts.map((text) => ({ text, value: text, id: text }));
createApp({
  template: `<van-nav-bar title="Tea house" left-arrow @click-left="note('back')" @click-right="note('search')">
    <template #right><van-icon name="search" size="18" /></template></van-nav-bar>${screens[screen]}`,
  data: () => ({
    ...{ tab: 0, place: 0, page: 2, open: [], order: "Newest", orders: options("Newest", "Cheapest") },
    ...{ query: "", name: "", wrapped: false, tins: 2, strength: 30, stars: 2, size: "s", agreed: false },
    ...{ region: 0, town: "Uji", hours: options("08:00", "10:00", "12:00", "14:00", "16:00") },
    regions: [
      { text: "Kansai", children: options("Uji", "Nara") },
      { text: "Kyushu", children: options("Yame") },
    ],
  }),
  methods: { note },
  mounted: ready,
})
  .use(Vant)
  .mount(document.body.appendChild(document.createElement("div")));
