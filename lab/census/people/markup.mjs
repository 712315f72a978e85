// The stress test's list in the kits that are used as markup. `screen` names the kit.
import { addStyles, screen } from "../kits/app.mjs";

const CENSUS = "/lab/census/node_modules";
const both = (control) => ["Call", "Block"].map(control).join("");

const kits = {
  ionic: {
    styles: ["/node_modules/@ionic/core/css/core.css"],
    start: (library = "/node_modules/@ionic/core/dist/ionic/ionic.esm.js") => import(library),
    list: "<ion-list></ion-list>",
    row: `<ion-item><ion-label class="who"></ion-label>${both((label) => `<ion-button slot="end" class="act">${label}</ion-button>`)}</ion-item>`,
  },
  framework7: {
    styles: ["/node_modules/framework7/framework7-bundle.min.css"],
    start: () => document.documentElement.classList.add("md"),
    list: '<div class="list"><ul></ul></div>',
    row: `<li><div class="item-content"><div class="item-inner"><div class="item-title who"></div>
      <div class="item-after">${both((label) => `<a class="button act">${label}</a>`)}</div></div></div></li>`,
  },
  bootstrap: {
    styles: [`${CENSUS}/bootstrap/dist/css/bootstrap.min.css`],
    list: '<div class="list-group"></div>',
    row: `<div class="list-group-item d-flex gap-2 align-items-center"><span class="who me-auto"></span>${both((label) => `<a class="btn btn-secondary act">${label}</a>`)}</div>`,
  },
  "jquery-mobile": {
    styles: [`${CENSUS}/jquery-mobile/dist/jquery.mobile.min.css`],
    list: '<ul class="ui-listview ui-page-theme-a" style="margin: 0"></ul>',
    row: `<li class="ui-li-static ui-body-inherit" style="display: flex; align-items: center"><span class="who"></span> ${both((label) => `<a class="ui-btn ui-btn-inline ui-mini act">${label}</a>`)}</li>`,
  },
  onsen: {
    styles: [`${CENSUS}/onsenui/css/onsenui.css`, `${CENSUS}/onsenui/css/onsen-css-components.css`],
    list: "<ons-list></ons-list>",
    row: `<ons-list-item><div class="center who"></div><div class="right">${both((label) => `<ons-button modifier="quiet" class="act">${label}</ons-button>`)}</div></ons-list-item>`,
  },
};

const { styles, start, list, row } = kits[screen];
addStyles(...styles);
await start?.();
const holder = document.getElementById("rows");
holder.innerHTML = list;
// Some kits hand the scrolling to a page component of their own.
for (const { style } of [document.documentElement, document.body]) style.cssText = "overflow: visible; height: auto";
window.drawMarkup(holder.querySelector("ul") ?? holder.firstChild, row);
