<script setup>
import { ref, watchPostEffect } from "vue";
import { load, view, whenInView } from "../shop.js";

const query = ref("");
const products = ref([]);
const loading = ref(false);
const last = ref(true);
const end = ref(null);
let page = 0;

async function show(number) {
  loading.value = true;
  const answer = await load(number, query.value);
  products.value = number > 1 ? [...products.value, ...answer.products] : answer.products;
  [page, last.value, loading.value] = [number, answer.last, false];
}
const more = () => show(page + 1);

show(1);
watchPostEffect((cleanUp) => {
  if (view === "scroll" && !loading.value && !last.value) cleanUp(whenInView(end.value, more));
});
</script>

<template>
  <main>
    <form v-if="view === 'search'" @submit.prevent="show(1)"><input id="q" v-model="query" /></form>
    <article v-for="product in products" :key="product.name" class="product">
      <img :src="product.image" alt="" />
      <b class="name">{{ product.name }}</b> <span class="price">${{ product.price }}</span>
    </article>
    <button v-if="view === 'more' && !last && !loading" class="more" @click="more">Load more</button>
    <p ref="end">{{ loading ? "Loading…" : "·" }}</p>
  </main>
</template>
