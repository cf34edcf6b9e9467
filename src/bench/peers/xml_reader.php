<?php
// XMLReader as a plain pull parser, which is quicker than expanding each item into a tree.
declare(strict_types=1);

[, $input, $output] = $argv;
$reader = XMLReader::open($input);
$out = fopen($output, 'w');
$batch = '';
$item = [];
while ($reader->read()) {
    if ($reader->nodeType === XMLReader::ELEMENT) {
        $name = $reader->name;
        if ($name === 'artist') {
            $item = ['id' => $reader->getAttribute('id')];
        } elseif ($name === 'name' || $name === 'country' || $name === 'year') {
            $item[$name] = $reader->readString();
        }
    } elseif ($reader->nodeType === XMLReader::END_ELEMENT && $reader->name === 'artist') {
        $batch .= json_encode(['value' => $item], JSON_THROW_ON_ERROR) . "\n";
        if (strlen($batch) > 65536) {
            fwrite($out, $batch);
            $batch = '';
        }
    }
}
fwrite($out, $batch);
