import { addStyles, note, ready, screen } from "./app.mjs";

const icon = (name, slot = "icon-only") => `<ion-icon slot="${slot}" name="${name}"></ion-icon>`;
const page = (title, content, footer = "") => `<ion-header><ion-toolbar>
  <ion-buttons slot="start"><ion-back-button default-href="#home"></ion-back-button></ion-buttons>
  <ion-title>${title}</ion-title>
  <ion-buttons slot="end"><ion-button>${icon("search")}</ion-button><ion-button>${icon("ellipsis-vertical")}</ion-button></ion-buttons>
  </ion-toolbar></ion-header><ion-content>${content}</ion-content>${footer}`;

const screens = {
  lists: page(
    "Allotment",
    `<ion-segment value="beds"><ion-segment-button value="beds">Beds</ion-segment-button>
      <ion-segment-button value="pots">Pots</ion-segment-button><ion-segment-button value="shed">Shed</ion-segment-button></ion-segment>
    <ion-chip class="acts">${icon("leaf", "")}<ion-label>Herbs</ion-label><ion-icon class="acts" name="close-circle"></ion-icon></ion-chip>
    <ion-chip class="acts" outline>Roots</ion-chip>
    <ion-breadcrumbs><ion-breadcrumb href="#plot">Plot</ion-breadcrumb><ion-breadcrumb href="#north">North</ion-breadcrumb></ion-breadcrumbs>
    <ion-list><ion-list-header><ion-label>This week</ion-label><ion-button>See all</ion-button></ion-list-header>
      <ion-item button><ion-label><h2>Tomatoes</h2><p>Water daily</p></ion-label><ion-badge slot="end">4</ion-badge></ion-item>
      <ion-item class="acts"><ion-label>Leeks</ion-label><ion-note slot="end">March</ion-note></ion-item>
      <ion-item><ion-label>Soil</ion-label><ion-note slot="end">Clay</ion-note></ion-item>
      <ion-item><ion-label>Beans</ion-label><ion-button slot="end" fill="clear">${icon("trash")}</ion-button></ion-item></ion-list>
    <ion-accordion-group>
      <ion-accordion value="a"><ion-item slot="header"><ion-label>Pests</ion-label></ion-item><div slot="content">Slugs</div></ion-accordion>
      <ion-accordion value="b"><ion-item slot="header"><ion-label>Tools</ion-label></ion-item><div slot="content">Hoe</div></ion-accordion>
    </ion-accordion-group>
    <ion-card button><ion-card-header><ion-card-title>Frost</ion-card-title><ion-card-subtitle>Tonight</ion-card-subtitle></ion-card-header></ion-card>
    <ion-fab slot="fixed" vertical="bottom" horizontal="end"><ion-fab-button>${icon("add", "")}</ion-fab-button></ion-fab>`,
    `<ion-tab-bar selected-tab="plot">${["plot", "diary", "shop"]
      .map((tab) => `<ion-tab-button tab="${tab}">${icon("star", "")}<ion-label>My ${tab}</ion-label></ion-tab-button>`)
      .join("")}</ion-tab-bar>`,
  ),
  form: page(
    "New bed",
    `<ion-searchbar value="kale" placeholder="Search plants"></ion-searchbar><ion-list>
      <ion-item><ion-input label="Name" value="North" clear-input></ion-input></ion-item>
      <ion-item><ion-input label="Key" type="password" value="x"><ion-input-password-toggle slot="end"></ion-input-password-toggle></ion-input></ion-item>
      <ion-item><ion-textarea label="Notes" label-placement="floating"></ion-textarea></ion-item>
      <ion-item><ion-select label="Soil" value="clay"><ion-select-option value="clay">Clay</ion-select-option><ion-select-option>Sand</ion-select-option></ion-select></ion-item>
      <ion-item><ion-toggle>Raised</ion-toggle></ion-item><ion-item><ion-checkbox checked>Covered</ion-checkbox></ion-item>
      <ion-item><ion-toggle disabled>Heated</ion-toggle></ion-item>
      <ion-radio-group value="sun"><ion-item><ion-radio value="sun">Sun</ion-radio></ion-item><ion-item><ion-radio value="shade">Shade</ion-radio></ion-item></ion-radio-group>
      <ion-item><ion-range label="Width" value="30"></ion-range></ion-item></ion-list>
    <ion-input-otp length="4">Enter the gate's code</ion-input-otp><ion-button expand="block">Save the bed</ion-button>`,
  ),
  calendar: page(
    "Sowing",
    `<ion-datetime presentation="date" value="2030-03-14" show-default-buttons></ion-datetime>
    <ion-picker><ion-picker-column value="Kale" aria-label="Crop">${[
      "Beet",
      "Chard",
      "Kale",
      "Leek",
      "Onion",
      "Pea",
      "Radish",
    ]
      .map((crop) => `<ion-picker-column-option value="${crop}">${crop}</ion-picker-column-option>`)
      .join("")}</ion-picker-column></ion-picker>`,
  ),
  sheet: page("Harvest", `<p>Behind the sheet</p><ion-action-sheet header="Tomatoes"></ion-action-sheet>`),
};

addStyles("/node_modules/@ionic/core/css/ionic.bundle.css");
window.Ionic = { config: { mode: screen === "form" || screen === "sheet" ? "ios" : "md" } };
document.body.innerHTML = `<ion-app><div class="ion-page">${screens[screen]}</div></ion-app>`;
const acting = ".acts, ion-button, ion-back-button, ion-fab-button, ion-tab-button, [button]";
document.querySelectorAll(acting).forEach((element, index) =>
  element.addEventListener("click", (event) => {
    event.stopPropagation();
    note(`button ${index}`);
  }),
);
document.querySelector("ion-range")?.addEventListener("ionInput", () => note("width"));
for (const type of ["ionCancel", "ionChange"])
  document.querySelector("ion-datetime")?.addEventListener(type, () => note(type));
const library = "/node_modules/@ionic/core/dist/ionic/ionic.esm.js";
addEventListener("appload", async () => {
  const sheet = document.querySelector("ion-action-sheet");
  if (sheet) {
    const roles = { Pick: undefined, Compost: "destructive", Cancel: "cancel" };
    sheet.buttons = Object.entries(roles).map(([text, role]) => ({ text, role, handler: () => note(text) }));
    await sheet.present();
  }
  ready();
});
import(library);
