package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.EXTRACTOR;
import static dev.weir.recipe.extract.Pages.XML;
import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.json;
import static dev.weir.recipe.extract.Pages.page;
import static dev.weir.recipe.extract.Pages.query;
import static dev.weir.recipe.extract.Pages.run;
import static dev.weir.recipe.extract.Pages.stream;
import static dev.weir.recipe.extract.Pages.value;
import static dev.weir.recipe.extract.Pages.values;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.document.HtmlReader;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Reason;
import dev.weir.recipe.value.Page;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class XmlTest {
  private static final String FEED =
      """

      <?xml version="1.0"?>
      <rss xmlns="urn:feed" xmlns:atom="urn:atom" lang="en"><channel id="c">
        <item id="1" xml:base="http://b.test/d/"><atom:link href="self"/><link>a&nbsp;b</link>
          <pubDate><![CDATA[<now>]]> &amp; then</pubDate><tag>x</tag><tag k="v">y</tag>
          <item id="2"/></item>
      </channel></rss>
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      {xpath: //item, each: true, fields: {id: "@id", up: ../@id, lang: /rss/@lang}} ¦ [{id: '1', up: 'c', lang: 'en'}, {id: '2', up: '1', lang: 'en'}]
      {xpath: //link, each: true, as: exact} ¦ ['a\u00a0b']
      {xpath: //atom:link, each: true, as: link} ¦ ['http://b.test/d/self']
      {xpath: "//*:link", each: true, fields: {n: name(), u: namespace-uri()}} ¦ [{n: 'atom:link', u: 'urn:atom'}, {n: 'link', u: 'urn:feed'}]
      {xpath: //pubDate/text(), each: true} ¦ ['<now> & then']
      {xpath: //pubdate, each: true} ¦ []
      {css: pubDate, each: true, as: html} ¦ ['<pubDate>&lt;now&gt; &amp; then</pubDate>']
      {css: "atom|link", each: true, attr: href} ¦ ['self']
      {css: "channel > item", each: true, fields: {l: {css: link}}} ¦ [{l: 'a b'}]
      {xpath: "/rss/channel/item[tag='y']", each: true, as: json} ¦ [{'@id': '1', '@xml:base': 'http://b.test/d/', 'atom:link': {'@href': 'self'}, link: 'a b', pubDate: '<now> & then', tag: ['x', {'@k': 'v', '#text': 'y'}], item: {'@id': '2'}}]
      """)
  void readsAFeedStreamedAndWhole(String query, String expected) throws IOException {
    Page page = page(query, XML);
    assertThat(values(run(page, FEED))).isEqualTo(json(expected));
    assertThat(Extractor.streamedAs(page, FEED.getBytes(UTF_8))).isEqualTo(PageFormat.XML);
    assertThat(values(stream(page, FEED))).isEqualTo(json(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      quoteCharacter = '`',
      textBlock =
          """
      {xpath: "//item[2]", each: true} ¦ plainly downward
      {xpath: "//channel[title]/item", each: true} ¦ plainly downward
      {css: "a + b", each: true} ¦ plainly downward
      {xpath: //item, each: true, fields: {t: //title}} ¦ fields.t ('//title') may read outside
      {xpath: //item, each: true, keep: {t: ../title}} ¦ keep.t
      {xpath: //item, each: true, next: //a} ¦ next must see the whole page
      """)
  void saysHowToMakeAQueryStream(String query, String advice) {
    assertThat(query(query).streams()).isFalse();
    assertThat(query(query).whyNotStreamed()).contains(advice);
  }

  @Test
  void givesTheItemsBeforeAMistakeAndThenItsPlace() {
    List<Found> found = new ArrayList<>();
    byte[] xml = "\n<a><i>1</i>\n<i>b</c></a>".getBytes(UTF_8);
    assertFault(
        Reason.BAD_DOCUMENT,
        "line 3, column 7",
        () ->
            EXTRACTOR.stream(
                page("{xpath: //i, each: true}", XML),
                PageFormat.XML,
                new ByteArrayInputStream(xml),
                Pages.NO_COPIES,
                found::add));
    assertThat(values(found)).isEqualTo(json("['1']"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<a><i>", "<a/><a/>", "<a></b>", "<a b=c/>"})
  void neverCutsABadDocumentShortInSilence(String xml) {
    assertFault(
        Reason.BAD_DOCUMENT,
        "line 1, column",
        () -> run(EXTRACTOR, page("//i", XML), xml.getBytes(ISO_8859_1)));
  }

  @Test
  void readsNoOutsideDtdOrEntity(@TempDir Path folder) throws IOException {
    Path dtd = Files.writeString(folder.resolve("a.dtd"), "<!ATTLIST a leak CDATA 'secret'>");
    String system = " SYSTEM '" + dtd.toUri() + "'";
    assertThat(value("count(/a/@leak)", XML, "<!DOCTYPE a" + system + "><a/>")).hasToString("0");
    assertFault(
        Reason.BAD_DOCUMENT,
        "entity",
        () -> value("/a", XML, "<!DOCTYPE a [<!ENTITY e" + system + ">]><a>&e;</a>"));
    assertFault(
        Reason.BAD_DOCUMENT,
        "entity",
        () -> value("/a", XML, "<!DOCTYPE a [<!ENTITY % e" + system + ">%e;]><a/>"));
  }

  @Test
  @Timeout(20)
  void refusesEntityBombsAndDepth() {
    String levels =
        IntStream.range(1, 12)
            .mapToObj(i -> "<!ENTITY e" + i + " '" + ("&e" + (i - 1) + ";").repeat(10) + "'>")
            .collect(Collectors.joining());
    for (String seed : List.of("", "lol", "x".repeat(50_000))) {
      for (String use : List.of("<i>&e11;</i>", "<i a='&e11;'/>")) {
        String xml = "<!DOCTYPE i [<!ENTITY e0 '" + seed + "'>" + levels + "]>" + use;
        assertFault(
            Reason.TOO_LARGE, "limit", () -> stream(page("{xpath: //i, each: true}", XML), xml));
      }
    }
    assertFault(Reason.TOO_LARGE, "512", () -> value("//i", XML, "<a>".repeat(600)));
  }

  @Test
  void letsEntitiesGrowWithTheFile() {
    String xml = "<!DOCTYPE a [<!ENTITY n 'noun'>]><a>" + "&n;".repeat(300_000) + "</a>";
    assertThat(value("string-length(/a)", XML, xml)).hasToString("1200000");
  }

  @Test
  void refusesAnEndlessItemAndEndlessNames() {
    Page page = page("{xpath: //i, each: true}", XML);
    assertFault(
        Reason.TOO_LARGE,
        "32MB",
        () -> stream(page, "<i>" + ("<t>" + "x".repeat(1 << 20) + "</t>").repeat(33)));
    String names =
        IntStream.range(0, 100_001).mapToObj(i -> "<n" + i + "/>").collect(Collectors.joining());
    assertFault(Reason.TOO_LARGE, "names", () -> stream(page, "<a>" + names));
  }

  @Test
  void passesOnWhatTheSourceAndTheConsumerThrow() {
    Page page = page("{xpath: //i, each: true}", XML);
    IOException cut = new IOException("cut");
    InputStream failing =
        new SequenceInputStream(
            new ByteArrayInputStream("<a><i/>".getBytes(UTF_8)),
            new InputStream() {
              @Override
              public int read() throws IOException {
                throw cut;
              }

              @Override
              public int read(byte[] into, int offset, int length) throws IOException {
                throw cut;
              }
            });
    assertThatThrownBy(
            () -> EXTRACTOR.stream(page, PageFormat.XML, failing, Pages.NO_COPIES, found -> {}))
        .isSameAs(cut);
    Error full = new OutOfMemoryError("the caller's");
    assertThatThrownBy(
            () ->
                EXTRACTOR.stream(
                    page,
                    PageFormat.XML,
                    new ByteArrayInputStream("<i/>".getBytes(UTF_8)),
                    Pages.NO_COPIES,
                    found -> {
                      throw full;
                    }))
        .isSameAs(full);
  }

  @Test
  void doesNotCountTheConsumersTime() throws IOException {
    Page page = page("{xpath: //i, each: true, as: html}", XML);
    String xml = "<i><i/></i>";
    List<Found> expected = stream(page, xml);
    List<Found> found = new ArrayList<>();
    new Extractor(Duration.ofMillis(400), HtmlReader::read)
        .stream(
            page,
            PageFormat.XML,
            new ByteArrayInputStream(xml.getBytes(UTF_8)),
            Pages.NO_COPIES,
            item -> {
              org.awaitility.Awaitility.await()
                  .pollDelay(Duration.ofMillis(found.isEmpty() ? 500 : 0))
                  .until(() -> true);
              found.add(item);
            });
    assertThat(found).hasSize(2).isEqualTo(expected);
  }
}
