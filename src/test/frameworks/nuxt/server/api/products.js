import { products } from "../../../next/products.js";

export default defineEventHandler(() => products);
