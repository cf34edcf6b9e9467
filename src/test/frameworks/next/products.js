// Each description is long enough for React to send it in a row of its own.
export const products = Array.from({ length: 40 }, (_, n) => ({
  sku: `P${n}`,
  name: `$${n} Lampe <größer> & "heller"`,
  price: n + 0.5,
  text: `Ü${n} `.repeat(400).trim(),
}));
