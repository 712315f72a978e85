import * as components from "quasar/dist/quasar.client.js";
import { createApp } from "vue";
import { addStyles, note, ready, screen } from "./app.mjs";

const screens = {
  lists: `<q-tabs v-model="tab"><q-tab name="films" label="Films" /><q-tab name="shows" label="Shows" /><q-tab name="clips" label="Clips" /></q-tabs>
    <q-breadcrumbs class="q-pa-sm"><q-breadcrumbs-el label="Drama" href="#drama" /><q-breadcrumbs-el label="Nordic" /></q-breadcrumbs>
    <q-chip clickable @click="note('new')">New</q-chip><q-chip removable @remove="note('drop short')">Short</q-chip><q-chip>HD</q-chip>
    <q-list separator><q-item clickable @click="note('fjord')"><q-item-section><q-item-label>The Fjord</q-item-label><q-item-label caption>2 hours</q-item-label></q-item-section>
        <q-item-section side><q-btn flat round icon="delete" @click.stop="note('delete')" /></q-item-section></q-item>
      <q-item><q-item-section>Storage</q-item-section><q-item-section side>12 GB</q-item-section></q-item>
      <q-expansion-item label="Cast">Nobody yet</q-expansion-item></q-list>
    <q-tree :nodes="seasons" node-key="label" />
    <q-banner dense inline-actions class="bg-amber">Offline<template #action><q-btn flat label="Retry" @click="note('retry')" /></template></q-banner>
    <q-table dense hide-bottom :rows="[{name: 'Pilot', minutes: 48}, {name: 'Thaw', minutes: 51}]" @row-click="(_, row) => note(row.name)" />
    <q-pagination v-model="page" :max="3" direction-links />
    <q-icon name="favorite" size="md" @click="note('like')" /><q-avatar color="teal" @click="note('me')">K</q-avatar>
    <q-btn fab icon="add" color="accent" class="fixed-bottom-right q-ma-md" @click="note('add')" />`,
  form: `<div class="q-pa-md q-gutter-sm"><q-input v-model="title" label="Title" hint="As on the poster" clearable />
    <q-input v-model="words" label="Review" type="textarea" rows="2" /><q-select v-model="genre" label="Genre" :options="['Drama', 'Comedy']" />
    <div><q-toggle v-model="spoils" label="Spoilers" /><q-checkbox v-model="seen" label="Seen" /></div>
    <div><q-radio v-model="where" val="home" label="At home" /><q-radio v-model="where" val="out" label="Cinema" /></div>
    <div>Loudness</div><q-slider v-model="loudness" @update:model-value="note('loudness')" />
    <q-rating v-model="stars" size="2em" /><div><q-btn-toggle v-model="cut" :options="[{label: 'Short', value: 1}, {label: 'Long', value: 2}]" /></div>
    <q-btn-dropdown split label="Post" color="primary" @click="note('post')"><q-list><q-item clickable>Later</q-item></q-list></q-btn-dropdown></div>`,
  calendar: `<q-date v-model="day" />`,
  sheet: `<q-dialog :model-value="true" :transition-duration="0" position="bottom" @update:model-value="note('close')"><q-card>
    <q-card-section>Stop the download?</q-card-section><q-card-actions><q-btn flat label="Keep it" @click="note('keep')" /><q-btn flat label="Stop" @click="note('stop')" /></q-card-actions></q-card></q-dialog>`,
};

addStyles(
  "/lab/census/node_modules/quasar/dist/quasar.prod.css",
  "/lab/census/node_modules/material-icons/iconfont/filled.css",
);
createApp({
  template: `<q-toolbar class="bg-primary text-white"><q-btn flat round icon="menu" @click="note('menu')" /><q-toolbar-title>Cinema</q-toolbar-title>
    <q-btn flat round icon="search" @click="note('search')" /></q-toolbar>${screens[screen]}`,
  data: () => ({
    ...{ tab: "films", page: 2, title: "Thaw", words: "", genre: "Drama", spoils: false, seen: true, where: "home" },
    ...{ loudness: 30, stars: 2, cut: 1, day: "2030/03/14" },
    seasons: [{ label: "Season one", children: [{ label: "Pilot" }] }, { label: "Extras" }],
  }),
  methods: { note },
  mounted: ready,
})
  .use(components.Quasar, { components })
  .mount(document.body.appendChild(document.createElement("div")));
