<?php
// curl_multi with Dom\XPath: a few reused handles for each host, over kept-alive connections.
declare(strict_types=1);

// The HTML5 parser of PHP 8.4 and later, which is quicker than DOMDocument's.
const PARSING = LIBXML_NOERROR | LIBXML_COMPACT | Dom\HTML_NO_DEFAULT_NS;

function text(Dom\XPath $page, string $path): ?string
{
    $node = $page->query($path, null, false)->item(0);
    return $node === null ? null : $page->evaluate('normalize-space()', $node, false);
}

function answer(string $body, string $query): array|string|null
{
    $page = new Dom\XPath(Dom\HTMLDocument::createFromString($body, PARSING, 'UTF-8'));
    $title = text($page, '/descendant::title[1]');
    if ($query === 'title') {
        return $title;
    }
    $links = [];
    foreach ($page->query('/descendant::a/@href', null, false) as $href) {
        $links[] = $href->value;
    }
    return [
        'title' => $title,
        'ogTitle' => $page->query("/descendant::meta[@property='og:title']/@content", null, false)->item(0)?->value,
        'h1' => text($page, '/descendant::h1[1]'),
        'paragraphs' => (int) $page->evaluate('count(/descendant::p)', null, false),
        'links' => $links,
    ];
}

final class Host
{
    public SplQueue $urls;
    /** @var list<string>|null Forbidden URL prefixes; null until robots.txt has come. */
    public ?array $forbidden = null;

    public function __construct(public readonly string $origin)
    {
        $this->urls = new SplQueue();
    }

    /** Takes every Disallow line as a plain prefix, which is all that the test site needs. */
    public function obey(string $robots): void
    {
        preg_match_all('/^Disallow:[ \t]*(\S+)/mi', $robots, $rules);
        $this->forbidden = array_map(fn (string $path) => $this->origin . $path, $rules[1]);
    }

    public function next(): ?string
    {
        while (!$this->urls->isEmpty()) {
            $url = $this->urls->dequeue();
            foreach ($this->forbidden as $prefix) {
                if (str_starts_with($url, $prefix)) {
                    continue 2;
                }
            }
            return $url;
        }
        return null;
    }
}

function start(CurlMultiHandle $multi, ?CurlHandle $handle, Host $host, ?string $url): int
{
    if ($url === null) {
        return 0;
    }
    if ($handle === null) {
        $handle = curl_init();
        curl_setopt_array($handle, [
            CURLOPT_RETURNTRANSFER => true,
            CURLOPT_FAILONERROR => true,
            CURLOPT_NOSIGNAL => true,
            CURLOPT_TIMEOUT => 30,
            CURLOPT_PRIVATE => $host->origin,
            CURLOPT_ENCODING => '',
        ] + (getenv('SSL_CERT_FILE') ? [CURLOPT_CAINFO => getenv('SSL_CERT_FILE')] : []));
    }
    curl_setopt($handle, CURLOPT_URL, $url);
    curl_multi_add_handle($multi, $handle);
    return 1;
}

[, $input, $output, $query, $concurrency, $perHost] = $argv;
$hosts = [];
for ($lines = fopen($input, 'r'); ($line = fgets($lines)) !== false;) {
    $origin = substr($line, 0, strpos($line, '/', 8));
    ($hosts[$origin] ??= new Host($origin))->urls->enqueue(rtrim($line));
}
$multi = curl_multi_init();
curl_multi_setopt($multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, (int) $concurrency);
curl_multi_setopt($multi, CURLMOPT_MAXCONNECTS, (int) $concurrency);
$active = 0;
foreach ($hosts as $host) {
    $active += start($multi, null, $host, "$host->origin/robots.txt");
}
$out = fopen($output, 'w');
while ($active > 0) {
    curl_multi_exec($multi, $running);
    $batch = '';
    $finished = 0;
    while ($done = curl_multi_info_read($multi)) {
        $handle = $done['handle'];
        $url = curl_getinfo($handle, CURLINFO_EFFECTIVE_URL);
        if ($done['result'] !== CURLE_OK) {
            throw new RuntimeException("$url: " . curl_strerror($done['result']));
        }
        $host = $hosts[curl_getinfo($handle, CURLINFO_PRIVATE)];
        $body = curl_multi_getcontent($handle);
        curl_multi_remove_handle($multi, $handle);
        $finished++;
        if ($host->forbidden === null) {
            $host->obey($body);
            for ($slot = 1; $slot < (int) $perHost; $slot++) {
                $active += start($multi, null, $host, $host->next());
            }
        } else {
            $batch .= json_encode(['url' => $url, 'value' => answer($body, $query)], JSON_THROW_ON_ERROR) . "\n";
        }
        $active += start($multi, $handle, $host, $host->next()) - 1;
    }
    fwrite($out, $batch);
    if ($finished === 0) {
        curl_multi_select($multi, 0.1);
    }
}
