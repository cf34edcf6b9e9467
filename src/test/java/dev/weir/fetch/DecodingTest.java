package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import dev.weir.event.Reason;
import dev.weir.fetch.body.ResponseBody;
import dev.weir.limit.HeavyTurn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecodingTest extends Rig {
  private static final byte[] PAGE =
      ("<p>weir</p>".repeat(200)
              + IntStream.range(0, 60).mapToObj(Integer::toString).collect(Collectors.joining(",")))
          .getBytes(UTF_8);

  /** The page, from the reference encoder: Weir's brotli library only decodes. */
  private static final byte[] BROTLI =
      Base64.getDecoder()
          .decode(
              "G0AJ6K2OtxE8f6jaiY9hJc8LXMHcucHYPA4pI1gqTa58ylIS4A6sgJY7AgCw1TQqFEvlSk1tXX2hARCCEQwWh2cTJEUzHC6PrxZESVY0Wp3ebZiW7Xi8Pn86CKM4yWRTHg==");

  private volatile byte[] served;
  private volatile String coding;
  private String url;

  @BeforeEach
  void startServer() throws IOException {
    url = serve(peer -> peer.respond(200, served, "Content-Encoding: " + coding)).url("/");
  }

  private ResponseBody body(String contentEncoding, byte[] bytes) {
    coding = contentEncoding;
    served = bytes;
    return body(url);
  }

  private static byte[] pack(String formats) throws IOException {
    byte[] bytes = PAGE;
    for (String format : formats.split(" ", -1)) {
      bytes =
          switch (format) {
            case "gzip" -> gzip(bytes);
            case "zlib", "raw" -> deflate(bytes, format.equals("raw"));
            case "zstd" -> Zstd.compress(bytes);
            default -> BROTLI;
          };
    }
    return bytes;
  }

  private static byte[] deflate(byte[] plain, boolean raw) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(packed, new Deflater(6, raw))) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private static byte[] join(List<byte[]> parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    parts.forEach(all::writeBytes);
    return all.toByteArray();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gzip | gzip",
        "X-GZIP | gzip",
        "deflate | zlib",
        "deflate | raw",
        "br | br",
        "zstd | zstd",
        "br, gzip,zstd | br gzip zstd",
        "identity | gzip",
        "gzip | gzip gzip"
      })
  void codingsAndGzippedFilesAreUndoneAndNeverWhenCut(String header, String formats)
      throws IOException {
    byte[] packed = pack(formats);
    ResponseBody body = body(header, packed);
    assertThat(body.head()).isEqualTo(Arrays.copyOf(PAGE, 1024));
    assertThat(body.bytes()).isEqualTo(PAGE);
    assertThat(body.stream().readAllBytes()).isEqualTo(PAGE);
    // Fewer than three bytes of a file cannot be told from text.
    for (int cut = header.equals("identity") ? 3 : 1; cut < packed.length; cut++) {
      ResponseBody part = body(header, Arrays.copyOf(packed, cut));
      assertFailure(thrownBy(part::bytes), Reason.BAD_RESPONSE, true, "cut short or corrupt");
    }
  }

  @Test
  void aCutFileInsideAWholeCodingFails() throws IOException {
    byte[] file = gzip(PAGE);
    ResponseBody body = body("gzip", gzip(Arrays.copyOf(file, file.length - 1)));
    assertFailure(thrownBy(() -> body.stream().readAllBytes()), Reason.BAD_RESPONSE, true, "gzip");
  }

  @Test
  void everyMemberOfAGzipFileIsReadAndPaddingIsNot() throws IOException {
    byte[] members = join(Collections.nCopies(500, gzip(PAGE)));
    assertThat(body("gzip", join(List.of(members, new byte[100]))).bytes())
        .isEqualTo(join(Collections.nCopies(500, PAGE)));
  }

  @Test
  void aLastMemberAsLongAsTheFirstDoesNotEndTheBodyThere() throws IOException {
    assertThat(body("gzip", join(List.of(gzip(PAGE), gzip(PAGE)))).bytes())
        .isEqualTo(join(List.of(PAGE, PAGE)));
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 1, 1 << 24})
  void aGzipTrailerWithAWrongLengthFails(int error) throws IOException {
    byte[] packed = gzip(PAGE);
    ByteBuffer.wrap(packed)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(packed.length - 4, PAGE.length + error);
    assertFailure(thrownBy(body("gzip", packed)::bytes), Reason.BAD_RESPONSE, true, "corrupt");
  }

  @Test
  void aGzipFileCutInALaterMemberFails() throws IOException {
    byte[] member = gzip(PAGE);
    for (int cut = 1; cut < member.length; cut++) {
      ResponseBody body = body("gzip", join(List.of(member, Arrays.copyOf(member, cut))));
      assertFailure(thrownBy(body::bytes), Reason.BAD_RESPONSE, true, "cut short or corrupt");
    }
  }

  @Test
  void theOptionalFieldsOfAGzipHeaderAreSkipped() throws IOException {
    byte[] plain = gzip(PAGE);
    byte[] header = Arrays.copyOf(plain, 10);
    header[3] = 2 | 4 | 8 | 16;
    byte[] fields = "\3\0x\0zname.xml\0comment\0ck".getBytes(UTF_8);
    assertThat(
            body(
                    "identity",
                    join(List.of(header, fields, Arrays.copyOfRange(plain, 10, plain.length))))
                .bytes())
        .isEqualTo(PAGE);
  }

  @Test
  void emptyMembersAreNoTrouble() throws IOException {
    byte[] empty = join(Collections.nCopies(100_000, gzip(new byte[0])));
    assertThat(body("gzip", join(List.of(empty, gzip(PAGE)))).bytes()).isEqualTo(PAGE);
  }

  @Test
  void aWrongChecksumOrLabelFails() throws IOException {
    byte[] packed = gzip(PAGE);
    packed[packed.length - 6] ^= 1;
    assertFailure(thrownBy(body("gzip", packed)::bytes), Reason.BAD_RESPONSE, true, "corrupt");
    assertFailure(thrownBy(body("gzip", PAGE)::head), Reason.BAD_RESPONSE, true, "corrupt");
    assertFailure(
        thrownBy(body("compress", PAGE)::bytes), Reason.BAD_RESPONSE, false, "not supported");
  }

  @Test
  void aBombStopsAtMaxBodyAndCanStillBeStreamed() throws IOException {
    maxBody = 1 << 20;
    ResponseBody body = body("gzip", gzip(new byte[8 << 20]));
    assertFailure(
        thrownBy(body::bytes), Reason.TOO_LARGE, false, "larger than 1MB; raise --max-body");
    assertThat(body.stream().transferTo(OutputStream.nullOutputStream())).isEqualTo(8 << 20);
  }

  @Test
  void aBombThatDecodesToNothingStopsToo() throws IOException {
    maxBody = 1 << 20;
    byte[] emptyBlocks = join(Collections.nCopies(1 << 20, new byte[] {0, 0, 0, -1, -1}));
    assertFailure(
        thrownBy(body("deflate, gzip", gzip(emptyBlocks))::bytes),
        Reason.TOO_LARGE,
        false,
        "--max-body");
  }

  @Test
  void layersAndWindowsHaveLimits() throws IOException {
    assertFailure(
        thrownBy(body("gzip", pack("gzip gzip gzip gzip gzip gzip"))::bytes),
        Reason.BAD_RESPONSE,
        false,
        "more than 5 times");
    ByteArrayOutputStream wide = new ByteArrayOutputStream();
    try (OutputStream out = new ZstdOutputStream(wide).setWindowLog(24)) {
      out.write(PAGE);
    }
    assertFailure(
        thrownBy(body("zstd", wide.toByteArray())::bytes),
        Reason.BAD_RESPONSE,
        false,
        "limit of 8MB");
  }

  @ParameterizedTest
  @CsvSource({"gzip, 1", "zstd, -1", "zstd, 0", "zstd, 1", "identity, 1"})
  void aBodyThatTurnsOutLargeComesWhole(String coding, int beyond) throws IOException {
    byte[] page = new byte[HeavyTurn.LIGHT + beyond];
    System.arraycopy(PAGE, 0, page, page.length - PAGE.length, PAGE.length);
    byte[] packed =
        coding.equals("gzip") ? gzip(page) : coding.equals("zstd") ? Zstd.compress(page) : page;

    assertThat(body(coding, packed).bytes()).isEqualTo(page);
  }
}
