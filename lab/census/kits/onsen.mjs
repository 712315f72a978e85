import ons from "onsenui/js/onsenui.js";
import { addStyles, note, ready, screen } from "./app.mjs";

const row = (left, middle, right = "", more = "") =>
  `<ons-list-item ${more}><label class="left">${left}</label><div class="center">${middle}</div><div class="right">${right}</div></ons-list-item>`;

const screens = {
  lists: `<ons-segment active-index="0" style="width: 280px; margin: 8px"><button>Inbox</button><button>Sent</button><button>Drafts</button></ons-segment>
    <ons-list><ons-list-header>Parcels</ons-list-header>
      ${row("", "From Leeds", "Today", 'tappable modifier="chevron" class="acts"')}${row("", "From Ghent", "Friday", 'class="acts"')}${row("", "Weight", "3 kg")}
      ${row("", "From Porto", '<ons-icon class="acts" icon="md-delete" size="24px"></ons-icon>')}
      <ons-list-item expandable>Customs<div class="expandable-content">Nothing to pay</div></ons-list-item></ons-list>
    <ons-card><div class="title">Lockers</div><div class="content">Open all night</div><ons-button modifier="quiet">Find one</ons-button></ons-card>
    <ons-fab position="bottom right"><ons-icon icon="md-plus"></ons-icon></ons-fab>`,
  form: `<p><ons-search-input placeholder="Tracking number"></ons-search-input></p><ons-list>
    ${row("", '<ons-input placeholder="Recipient" float></ons-input>')}
    ${row("", "Signature", "<ons-switch checked></ons-switch>")}${row("", "Insured", "<ons-switch disabled></ons-switch>")}
    ${row('<ons-checkbox input-id="fragile"></ons-checkbox>', '<label for="fragile">Fragile</label>')}
    ${["Small", "Large"].map((size) => row(`<ons-radio name="size" input-id="${size}"></ons-radio>`, `<label for="${size}">${size}</label>`)).join("")}
    ${row("", "Speed", "<ons-select><option>Slow</option><option>Fast</option></ons-select>")}
    ${row("", "Value", '<ons-range value="30" style="width: 180px"></ons-range>')}</ons-list><ons-button modifier="large">Send</ons-button>`,
  sheet: `<ons-action-sheet cancelable title="From Leeds">${["Redirect", "Refuse", "Cancel"]
    .map((choice) => `<ons-action-sheet-button>${choice}</ons-action-sheet-button>`)
    .join("")}</ons-action-sheet>`,
};

addStyles(
  "/lab/census/node_modules/onsenui/css/onsenui.css",
  "/lab/census/node_modules/onsenui/css/onsen-css-components.css",
);
ons.platform.select(screen === "form" ? "android" : "ios");
document.body.innerHTML = `<ons-page><ons-toolbar><div class="left"><ons-toolbar-button><ons-icon icon="md-menu"></ons-icon></ons-toolbar-button></div>
  <div class="center">Post</div><div class="right"><ons-toolbar-button>Edit</ons-toolbar-button></div></ons-toolbar>${screens[screen]}</ons-page>`;
document
  .querySelectorAll(".acts, ons-button, ons-fab, ons-toolbar-button, ons-action-sheet-button")
  .forEach((element, index) => element.addEventListener("click", () => note(`button ${index}`)));
document.querySelector("ons-range")?.addEventListener("input", () => note("value"));
ons.ready(async () => {
  await document.querySelector("ons-action-sheet")?.show({ animation: "none" });
  ready();
});
