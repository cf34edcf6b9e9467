<script setup>
const { data } = await useFetch("/api/products", { key: "products" });
</script>

<template>
  <p>{{ data.length }} products</p>
</template>
