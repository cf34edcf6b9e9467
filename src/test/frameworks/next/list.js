"use client";

export default function List({ products, featured }) {
  return <p title={featured?.sku}>{products.length} products</p>;
}
