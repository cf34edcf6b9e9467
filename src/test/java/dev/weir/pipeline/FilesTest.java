package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.page.read.FileFolder;
import dev.weir.stage.frontier.pace.Politeness;
import dev.weir.stage.store.JobKeys;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The key as: file. */
class FilesTest extends Scraping {
  @BeforeEach
  void giveAFolder() {
    weir.files = folder.resolve("files");
    weir.maxBody = 1 << 20;
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private List<Path> saved() throws IOException {
    try (Stream<Path> files = Files.walk(weir.files)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private void assertSaved(JsonNode value, byte[] content, String extension) {
    String hash = HexFormat.of().formatHex(JobKeys.sha256().digest(content));
    assertThat(value.get("path").asText()).isEqualTo(hash.substring(0, 2) + "/" + hash + extension);
    assertThat(value.get("sha256").asText()).isEqualTo(hash);
    assertThat(value.get("bytes").asLong()).isEqualTo(content.length);
    assertThat(weir.files.resolve(value.get("path").asText())).hasBinaryContent(content);
  }

  @Test
  void filesAreSavedAsTheyAreUnderTheirHashWhateverTheSiteSays() throws IOException {
    byte[] archive = gzip(noise(5 << 20));
    byte[] image = noise(100);
    route(
        "/a.tar.gz", peer -> peer.respond(200, archive, "Content-Type: application/octet-stream"));
    route(
        "/..%2F..%2Fx.%2Fy",
        peer ->
            peer.respond(
                200,
                gzip(image),
                "Content-Encoding: gzip",
                "Content-Type: ../../x",
                "Content-Disposition: attachment; filename=../../x"));
    route("/i", peer -> peer.respond(200, image, "Content-Type: image/PNG; q=1"));
    page(
        "/",
        "<a href=/a.tar.gz>x</a><a href=/..%2F..%2Fx.%2Fy>x</a><a href=/i>x</a><a href=/i>again</a>");

    JsonNode values =
        crawl("/", "{css: a, all: true, follow: {as: file}}").results.get(0).get("value");

    assertSaved(values.get(0), archive, ".gz");
    assertSaved(values.get(1), image, ".bin");
    assertSaved(values.get(2), image, ".png");
    assertThat(values.get(2).get("type").asText()).isEqualTo("image/png");
    assertThat(saved()).hasSize(3);
  }

  @Test
  void aCutOrOversizedFileOrARefusalLeavesNothing() throws IOException {
    weir.maxFile = 3 << 20;
    weir.outageWait = Duration.ZERO;
    route(
        "/cut",
        peer -> {
          peer.write("HTTP/1.1 200 OK\r\nContent-Length: 3000000\r\n\r\n");
          peer.write(noise(2_000_000));
          peer.close();
        });
    route("/bomb", peer -> peer.respond(200, gzip(new byte[4 << 20]), "Content-Encoding: gzip"));
    page("/captcha", "<p>" + "x".repeat(100_000) + "<div class=captcha></div>");

    Stream.of("/cut", "/bomb", "/captcha")
        .forEach(path -> crawl(path, "{as: file, blockedIf: {css: .captcha}}"));

    assertThat(weir.reasons()).containsExactly("bad_response", "too_large", "challenge");
    assertThat(weir.failures.get(1).get("message").asText()).contains("--max-file");
    assertThat(saved()).isEmpty();
  }

  @Test
  void aCrawlCanSaveEachPageAndStillReadIt() throws IOException {
    page("/", "<title>T</title><a href=/big.pdf>x</a><a href=/list>x</a>");
    route("/list", peer -> peer.respond(200, "[1, 2]", "Content-Type: application/json"));
    weir.politeness = new Politeness(1, 1, Duration.ZERO);
    route("/big.pdf", peer -> peer.respond(200, noise(2 << 20), "Content-Type: application/pdf"));

    crawl(
        "/", "{each: true, next: {css: a, all: true}, fields: {file: {as: file}, title: //title}}");

    assertThat(weir.failures).isEmpty();
    assertThat(weir.results)
        .extracting(result -> result.at("/value/title").textValue())
        .containsExactlyInAnyOrder("T", null, null);
    assertThat(saved()).hasSize(3);
  }

  @Test
  void aPageWaitsWhileTheFolderCannotBeWritten() throws IOException {
    Files.writeString(weir.files, "in the way");
    page("/", "x");
    weir.send(site.url("/"), Scraper.yaml("{as: file}"));
    weir.until(() -> requested().size() > 1);
    Files.delete(weir.files);

    assertSaved(weir.finish().results.get(0).get("value"), "x".getBytes(UTF_8), ".html");
  }

  @Test
  void whatACrashLeftIsDeletedAtTheNextStart() throws IOException {
    Files.writeString(
        Files.createDirectories(weir.files.resolve(".partial")).resolve("left"), "half");
    FileFolder.prepare(weir.files);
    assertThat(saved()).isEmpty();
  }

  @Test
  void withoutAFolderNothingIsRequested() {
    weir.files = null;
    assertThat(crawl("/", "{as: file}").failures.get(0).get("message").asText())
        .contains("--files DIR");
    assertThat(requested()).isEmpty();
  }
}
