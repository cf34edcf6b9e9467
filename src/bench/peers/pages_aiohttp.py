"""aiohttp on uvloop, with lxml: a few workers for each host, over kept-alive connections."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from urllib.robotparser import RobotFileParser

import aiohttp
import uvloop
from extraction import Task, answer, task
from yarl import URL


async def crawl(job: Task) -> None:
    hosts: dict[str, list[str]] = defaultdict(list)
    with open(job.urls) as lines:
        for line in lines:
            hosts[line[: line.index("/", 8)]].append(line.rstrip())
    connector = aiohttp.TCPConnector(limit=job.concurrency, limit_per_host=job.per_host)
    async with aiohttp.ClientSession(
        connector=connector, cookie_jar=aiohttp.DummyCookieJar(), raise_for_status=True
    ) as session:
        with open(job.output, "w") as out:

            async def worker(urls: Iterator[str], robots: RobotFileParser) -> None:
                for url in urls:
                    if robots.can_fetch("bench", url):
                        async with session.get(URL(url, encoded=True)) as response:
                            body = await response.read()
                        out.write(answer(url, body, job.query))

            async def host(origin: str, urls: Iterator[str]) -> None:
                robots = RobotFileParser()
                async with session.get(f"{origin}/robots.txt") as response:
                    robots.parse((await response.text()).splitlines())
                await asyncio.gather(*(worker(urls, robots) for _ in range(job.per_host)))

            await asyncio.gather(*(host(origin, iter(urls)) for origin, urls in hosts.items()))


uvloop.run(crawl(task()))
