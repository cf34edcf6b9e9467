import vue from "@vitejs/plugin-vue";

export default {
  plugins: [vue()],
  build: { rollupOptions: { input: ["react/index.html", "vue/index.html"] } },
};
