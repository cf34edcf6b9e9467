"""Scrapy on uvloop, less the parts that this work does not need."""

from collections.abc import AsyncIterator

from extraction import answer, task
from scrapy import Request, Spider, signals
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response

JOB = task()
SETTINGS = {
    "ASYNCIO_EVENT_LOOP": "uvloop.Loop",
    "CONCURRENT_REQUESTS": JOB.concurrency,
    "CONCURRENT_REQUESTS_PER_DOMAIN": JOB.per_host,
    "COOKIES_ENABLED": False,
    "DOWNLOAD_DELAY": 0,
    "LOG_LEVEL": "WARNING",
    "METAREFRESH_ENABLED": False,
    "REFERER_ENABLED": False,
    "ROBOTSTXT_OBEY": True,
    # The input already takes hosts in turn, so the plain queue spreads the load at less cost.
    "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue",
    "TELNETCONSOLE_ENABLED": False,
}


class Pages(Spider):
    name = "bench"

    async def start(self) -> AsyncIterator[Request]:
        assert self.crawler.engine
        with open(JOB.urls) as lines:
            for line in lines:
                if self.crawler.engine.needs_backout():
                    await self.crawler.signals.wait_for(signals.scheduler_empty)
                yield Request(line.rstrip(), dont_filter=True)

    def parse(self, response: Response) -> None:
        # Straight to lxml and the file: selectors and feed exports would only add work.
        out.write(answer(response.url, response.body, JOB.query))


with open(JOB.output, "w") as out:
    process = CrawlerProcess(SETTINGS)
    process.crawl(Pages)
    process.start()
