package dev.weir.recipe.extract;

import static dev.weir.recipe.extract.Pages.assertFault;
import static dev.weir.recipe.extract.Pages.fuzz;
import static dev.weir.recipe.extract.Pages.read;
import static dev.weir.recipe.extract.TestFiles.lines;
import static dev.weir.recipe.extract.TestFiles.pdf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Reason;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.junit.jupiter.api.Test;

/** Pages that are PDFs. */
class PdfTest {
  private static final String TYPE = "application/pdf";
  private static final String PARAGRAPHS = "{css: p, all: true}";
  private static final String SCAN = "q 600 0 0 800 0 0 cm /I Do Q";
  private static final String LONG =
      "The river runs over the weir, and then on through the meadows to the";

  @Test
  void linesBecomeParagraphsWithinPages() {
    byte[] file = pdf(lines(LONG, "mill.", LONG, "sea.", "", "Caf\u00e9"), lines("Second"));

    assertThat(read(PARAGRAPHS, TYPE, file))
        .isEqualTo("['%s mill.','%s sea.','Café','Second']".formatted(LONG, LONG));
    assertThat(
            read(
                "{fields: {title: //title, last: '//page[@number=2]', pages: 'count(//page)'}}",
                "text/html",
                file))
        .isEqualTo("{'title':'Report','last':'Second','pages':2}");
    assertThat(read("{css: 'page:last-child', as: markdown, parse: pdf}", TYPE, file))
        .isEqualTo("'Second'");
  }

  @Test
  void exactTextKeepsParagraphsApartAndAWordAcrossLinesTogether() {
    assertThat(
            read(
                "{css: page, as: exact}", TYPE, pdf(lines(LONG + " well-", "known mill.", "Next"))))
        .isEqualTo("'" + LONG + " well-known mill.\\nNext\\n'");
  }

  @Test
  void eachRowOfATableIsAParagraphWithTabs() {
    String table =
        "BT /F 12 Tf 50 700 Td (Lamp) Tj 200 0 Td (7) Tj -200 -14 Td (Desk) Tj 200 0 Td (90) Tj ET";

    assertThat(read("{css: p, all: true, as: exact}", TYPE, pdf(table)))
        .isEqualTo("['Lamp\\t7','Desk\\t90']");
  }

  @Test
  void aScanIsADoubtAndABlankPageIsNone() {
    assertThat(read(PARAGRAPHS, TYPE, pdf(SCAN)))
        .isEqualTo("?may be incomplete: the PDF has no text, as a scan has none []");
    assertThat(read(PARAGRAPHS, TYPE, pdf(lines("One"), SCAN)))
        .contains("page 2 of the PDF is a picture", "['One']");
    assertThat(read(PARAGRAPHS, TYPE, pdf(lines("One"), ""))).isEqualTo("['One']");
  }

  private static byte[] encrypted(String password) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (PDDocument document = Loader.loadPDF(pdf(lines("Open")))) {
      document.protect(new StandardProtectionPolicy("owner", password, new AccessPermission()));
      document.save(file);
    }
    return file.toByteArray();
  }

  @Test
  void onlyAPasswordToOpenItKeepsItShut() throws IOException {
    assertThat(read(PARAGRAPHS, TYPE, encrypted(""))).isEqualTo("['Open']");
    assertFault(
        Reason.BAD_DOCUMENT, "is encrypted", () -> read(PARAGRAPHS, TYPE, encrypted("secret")));
  }

  @Test
  void damageNeverGivesAPartOfTheText() {
    byte[] file = pdf(lines("One"), lines(LONG));
    byte[] flipped = file.clone();
    flipped[new String(file, ISO_8859_1).lastIndexOf("\nendstream") - 20] ^= 1;

    assertFault(
        Reason.BAD_DOCUMENT,
        "cut short",
        () -> read(PARAGRAPHS, TYPE, Arrays.copyOf(file, file.length - 400)));
    assertFault(Reason.BAD_DOCUMENT, "cannot be read", () -> read(PARAGRAPHS, TYPE, flipped));
    assertFault(
        Reason.BAD_DOCUMENT,
        "not a PDF; it is an HTML page",
        () -> read("{parse: pdf}", TYPE, "<html>Gone".getBytes(UTF_8)));
  }

  /** The last stream without its last bytes, in a file whose offsets still hold. */
  private static byte[] lacking(int bytes) {
    String file = new String(pdf(lines(LONG, "mill.")), ISO_8859_1);
    int end = file.lastIndexOf("\nendstream");
    int start = file.lastIndexOf("/Length ") + "/Length ".length();
    int length = Integer.parseInt(file.substring(start, file.indexOf('>', start)));
    return (file.substring(0, start)
            + String.format("%" + Integer.toString(length).length() + "d", length - bytes)
            + file.substring(file.indexOf('>', start), end - bytes)
            + "\nendstream"
            + " ".repeat(bytes)
            + file.substring(end + "\nendstream".length()))
        .getBytes(ISO_8859_1);
  }

  @Test
  void aStreamMayLackItsChecksumButNoMore() {
    assertThat(read(PARAGRAPHS, TYPE, lacking(4))).endsWith("mill.']");
    assertFault(Reason.BAD_DOCUMENT, "cut short", () -> read(PARAGRAPHS, TYPE, lacking(15)));
  }

  @Test
  void partsThatLoopOrMultiplyFail() {
    List<String> doubling =
        IntStream.range(1, 40)
            .mapToObj(i -> i == 39 ? "" : "/X%d Do /X%d Do".formatted(i, i))
            .toList();

    assertFault(
        Reason.BAD_DOCUMENT,
        "holds itself",
        () -> read(PARAGRAPHS, TYPE, pdf(List.of("/X0 Do"), "/X0 Do")));
    assertFault(
        Reason.TOO_LARGE, "50,000 parts", () -> read(PARAGRAPHS, TYPE, pdf(doubling, "/X0 Do")));
  }

  @Test
  void statesThatAreSavedWithoutEndFail() {
    assertFault(
        Reason.TOO_LARGE, "10,000 levels", () -> read(PARAGRAPHS, TYPE, pdf("q ".repeat(20_000))));
  }

  @Test
  void damagedFilesNeverCrash() {
    fuzz(PARAGRAPHS, TYPE, pdf(List.of(lines("Form")), lines("One"), "/X0 Do"), "", 400);
  }
}
