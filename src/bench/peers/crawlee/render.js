// Usage: node render.js URLS OUTPUT BROWSER PAGES_AT_ONCE
import { appendFileSync, readFileSync } from "node:fs";
import { Configuration, log, PlaywrightCrawler } from "crawlee";

const [urls, output, executablePath, atOnce] = process.argv.slice(2);
log.setLevel(log.LEVELS.WARNING);

const crawler = new PlaywrightCrawler(
  {
    launchContext: { launchOptions: { executablePath, args: ["--blink-settings=imagesEnabled=false"] } },
    browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 1e9 },
    useSessionPool: false,
    minConcurrency: Number(atOnce),
    maxConcurrency: Number(atOnce),
    preNavigationHooks: [(_, navigation) => void (navigation.waitUntil = "commit")],
    async requestHandler({ page, request }) {
      await page.waitForSelector(".product", { state: "attached" });
      const value = await page.$$eval(".product", (products) =>
        products.map((product) => ({
          name: product.querySelector(".name").textContent,
          price: Number(product.querySelector(".price").textContent.slice(1)),
        })),
      );
      appendFileSync(output, JSON.stringify({ url: request.url, value }) + "\n");
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run(readFileSync(urls, "utf8").trim().split("\n"));
