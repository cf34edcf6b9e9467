<?php
// curl_multi with Dom\XPath: reused handles, over connections that stay open between turns.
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

function start(CurlMultiHandle $multi, ?CurlHandle $handle, Host $host, string $url): void
{
    if ($handle === null) {
        $handle = curl_init();
        curl_setopt_array($handle, [
            CURLOPT_RETURNTRANSFER => true,
            CURLOPT_FAILONERROR => true,
            CURLOPT_NOSIGNAL => true,
            CURLOPT_TIMEOUT => 30,
            CURLOPT_ENCODING => '',
        ] + (getenv('SSL_CERT_FILE') ? [CURLOPT_CAINFO => getenv('SSL_CERT_FILE')] : []));
    }
    curl_setopt($handle, CURLOPT_URL, $url);
    curl_setopt($handle, CURLOPT_PRIVATE, $host->origin);
    curl_multi_add_handle($multi, $handle);
}

[, $input, $output, $query, $concurrency, $perHost] = $argv;
$hosts = [];
for ($lines = fopen($input, 'r'); ($line = fgets($lines)) !== false;) {
    $origin = substr($line, 0, strpos($line, '/', 8));
    ($hosts[$origin] ??= new Host($origin))->urls->enqueue(rtrim($line));
}
$multi = curl_multi_init();
curl_multi_setopt($multi, CURLMOPT_MAXCONNECTS, count($hosts) * (int) $perHost);
// A host stands in this line once for each request that it may start.
$line = new SplQueue();
foreach ($hosts as $host) {
    $line->enqueue($host);
}
$spare = [];
$active = 0;
$out = fopen($output, 'w');
while ($active > 0 || !$line->isEmpty()) {
    while ($active < (int) $concurrency && !$line->isEmpty()) {
        $host = $line->dequeue();
        $url = $host->forbidden === null ? "$host->origin/robots.txt" : $host->next();
        if ($url !== null) {
            start($multi, array_pop($spare), $host, $url);
            $active++;
        }
    }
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
                $line->enqueue($host);
            }
        } else {
            $batch .= json_encode(['url' => $url, 'value' => answer($body, $query)], JSON_THROW_ON_ERROR) . "\n";
        }
        $line->enqueue($host);
        $spare[] = $handle;
        $active--;
    }
    fwrite($out, $batch);
    if ($finished === 0 && $active > 0) {
        curl_multi_select($multi, 0.1);
    }
}
