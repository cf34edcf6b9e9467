package dev.weir.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoinTest extends Scraping {
  private void join(String albumFields) {
    weir.send(
            """
            id: catalog
            url: %s
            extract: {xpath: //a, each: true, fields: {id: "@id"}}
            joinKey: id
            join:
              albums:
                url: %s
                extract: {xpath: //b, each: true, fields: %s}
                joinKey: by
            """
                .formatted(site.url("/artists"), on("other.test", "/albums"), albumFields))
        .finish();
  }

  @Test
  void eachItemGetsItsMatchesInFileOrder() {
    String longKey = "k".repeat(100);
    xml("/artists", "<r><a id='1'/><a id='10'/><a/><a id='1'/><a id='%s'/></r>".formatted(longKey));
    xml(
        "/albums",
        "<r><b by='1'>x</b><b by='2'>y</b><b>z</b><b by='1'>w</b><b by='%s'>v</b></r>"
            .formatted(longKey));
    join("{by: '@by', t: .}");
    String first = "{'id':'1','albums':[{'by':'1','t':'x'},{'by':'1','t':'w'}]}";
    assertThat(weir.values())
        .containsExactly(
            first,
            "{'id':'10','albums':[]}",
            "{'id':null,'albums':[]}",
            first,
            "{'id':'%1$s','albums':[{'by':'%1$s','t':'v'}]}".formatted(longKey));
    assertThat(weir.closing())
        .endsWith(
            "'results':5,'failures':0,'pages':2,'truncated':false,'unmatched':{'albums':2},'missing':{'albums':2,'id':1}}");
  }

  @Test
  void keysCompareAsTextAndRowsMayFollowLinks() {
    xml("/artists", "<r><a id='7'/></r>");
    xml("/albums", "<r><b by='7'>/x</b><b by='7'>/gone</b></r>");
    page("/x", "<h1>X</h1>");
    join("{by: {attr: by, as: number}, t: {follow: //h1}}");
    assertThat(weir.values())
        .containsExactly("{'id':'7','albums':[{'by':7,'t':'X'},{'by':7,'t':null}]}");
    assertThat(weir.results.get(0).at("/problems/0/path").asText()).isEqualTo("albums[1].t");
  }

  @Test
  void oneBadFileFailsTheWholeEvent() {
    xml("/artists", "<r><a id='1'/></r>");
    xml("/albums", "<r><b by='1'/><b></r>");
    join("{by: '@by'}");
    assertThat(weir.results).isEmpty();
    assertThat(weir.reasons()).containsExactly("bad_document");
    assertThat(weir.failures.get(0).get("url").asText()).isEqualTo(on("other.test", "/albums"));
    assertThat(weir.failures.get(0).at("/event/join/albums/joinKey").asText()).isEqualTo("by");
    assertThat(weir.closing()).contains("'results':0,'failures':1");
  }

  @Test
  void anItemWithTooManyMatchesFailsAloneAndALargeJoinLeavesNothing() {
    weir.checkSchemas = false;
    weir.limits = new RecordLimits(16 * 1024, 1 << 20);
    xml(
        "/artists",
        IntStream.range(0, 3000)
            .mapToObj("<a id='%d'/>"::formatted)
            .collect(Collectors.joining("", "<r>", "</r>")));
    xml("/albums", "<r>" + "<b by='5'/>".repeat(4000) + "</r>");
    join("{by: '@by'}");
    assertThat(weir.reasons()).containsExactly("too_large");
    assertThat(weir.closing()).contains("'results':2999,'failures':1", "'albums':0");
  }
}
