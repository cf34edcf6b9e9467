package dev.weir.document.pdf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.limit.HeapShare;
import java.io.IOException;
import java.util.List;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSObject;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * A PDF as an HTML document: its title, and a {@code page} element for each page, with its
 * paragraphs.
 *
 * @param missing what a person reads in the file and the tree lacks; null if there is nothing
 */
public record PdfDocument(Document tree, @Nullable String missing) {
  /** Readers look for the end marker in the last kilobyte or two. */
  private static final int TAIL = 2048;

  static {
    FontMappers.set(new StandInFonts());
  }

  /** What is wrong with the file is a {@link Fault}. */
  public static PdfDocument read(byte[] bytes, HeapShare heap) {
    PageFormat.PDF.require(bytes);
    // PDFBox would give the pages that a file has up to where it is cut.
    if (!isWhole(bytes)) {
      throw new Fault(Reason.BAD_DOCUMENT, "the PDF is cut short");
    }
    heap.reserve("the PDF", 2L * bytes.length);
    try (PDDocument pdf = new CheckedPdfParser(bytes).parse()) {
      return read(pdf, heap);
    } catch (InvalidPasswordException | NoClassDefFoundError e) {
      // The classes that are left out are those for certificates.
      throw new Fault(
          Reason.BAD_DOCUMENT, "the PDF is encrypted, and Weir takes no password for it");
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw e instanceof Fault fault ? fault : broken(e);
    }
  }

  private static boolean isWhole(byte[] bytes) {
    int end = bytes.length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    int start = Math.max(0, end - TAIL);
    return new String(bytes, start, end - start, ISO_8859_1).contains("%%EOF");
  }

  private static PdfDocument read(PDDocument pdf, HeapShare heap) throws IOException {
    Document tree = Document.createShell("");
    tree.outputSettings().prettyPrint(false);
    String title = pdf.getDocumentInformation().getTitle();
    if (title != null && !title.isBlank()) {
      tree.head().appendElement("title").text(title);
    }
    PdfLines lines = new PdfLines();
    String missing = null;
    int number = 0;
    for (PDPage page : pdf.getPages()) {
      if (page.getCOSObject().getItem(COSName.CONTENTS) instanceof COSObject content
          && content.getObject() == null) {
        throw broken(new IOException("the content of a page is missing"));
      }
      Element element =
          tree.body().appendElement("page").attr("number", Integer.toString(++number));
      List<String> paragraphs = TextLineBox.paragraphs(lines.of(page));
      paragraphs.forEach(
          text -> element.appendElement("p").appendText(text).after(new TextNode("\n")));
      heap.reserve(
          "the PDF's text",
          1024 + paragraphs.stream().mapToLong(text -> 256 + 2L * text.length()).sum());
      String lack = lines.whatIsMissing(page);
      missing =
          missing == null && lack != null
              ? "page %d of the PDF %s".formatted(number, lack)
              : missing;
    }
    if (number < pdf.getNumberOfPages()) {
      throw broken(new IOException("some of its pages are missing"));
    }
    boolean hasText = tree.selectFirst("p") != null;
    return new PdfDocument(tree, hasText ? missing : "the PDF has no text, as a scan has none");
  }

  static Fault broken(Throwable cause) {
    String why =
        cause instanceof IOException ? String.valueOf(cause.getMessage()) : "it is damaged";
    return new Fault(Reason.BAD_DOCUMENT, "the PDF cannot be read: " + UserObject.shorten(why));
  }
}
