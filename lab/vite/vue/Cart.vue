<script setup>
defineProps(["items"]);
</script>

<template>
  <main>
    <h1>Your cart</h1>
    <p v-for="item in items" :key="item">{{ item }}</p>
    <button>Check out</button>
  </main>
</template>
