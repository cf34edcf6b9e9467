package dev.weir.document.pdf;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.limit.Deadline;
import dev.weir.limit.MemoryBudget;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.output.NullWriter;
import org.apache.pdfbox.contentstream.PDContentStream;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.io.RandomAccessRead;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.graphics.form.PDFormXObject;
import org.apache.pdfbox.pdmodel.graphics.form.PDTransparencyGroup;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.apache.pdfbox.util.Matrix;
import org.apache.pdfbox.util.Vector;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a PDF's pages, in the order in which they are drawn. For one thread. */
final class PdfLines extends PDFTextStripper {
  private static final int MOST_LETTERS = 100_000;

  /** Forms can draw each other, so a small file could ask for any number. */
  private static final int MOST_FORMS = 50_000;

  /** PDFBox holds the operands of an operator, at up to fifteen times their size as text. */
  private static final long LARGEST_CONTENT = MemoryBudget.TREES.bytes() / 16;

  private static final int MOST_SAVED_STATES = 10_000;

  /** A gap of so many times the font's size parts the cells of a table. */
  private static final double CELL_GAP = 1.5;

  /** A scanned page has a stamp or a number as text, at most. */
  private static final int FEW_LETTERS = 20;

  private final Set<COSBase> openForms = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<COSBase> checkedForms = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<TextLineBox> lines = new ArrayList<>();
  private final StringBuilder text = new StringBuilder();
  private @Nullable TextPosition first;
  private @Nullable TextPosition last;
  private double firstWord;
  private boolean afterBreak;
  private int letters;
  private int unnamedLetters;
  private int forms;
  private double imageArea;

  PdfLines() {
    output = NullWriter.INSTANCE;
  }

  List<TextLineBox> of(PDPage page) throws IOException {
    lines.clear();
    letters = 0;
    unnamedLetters = 0;
    forms = 0;
    imageArea = 0;
    if (page.hasContents()) {
      checkSize(page);
      processPage(page);
    }
    writeLineSeparator();
    return List.copyOf(lines);
  }

  private static void checkSize(PDContentStream drawing) throws IOException {
    try (RandomAccessRead content = drawing.getContentsForStreamParsing()) {
      byte[] buffer = new byte[8192];
      long size = 0;
      for (int count; (count = content.read(buffer)) > 0; ) {
        size += count;
        if (size > LARGEST_CONTENT) {
          throw new Fault(
              Reason.TOO_LARGE,
              "a page of the PDF is drawn by more than the limit of %s; raise -Xmx in JAVA_OPTS"
                  .formatted(Units.showSize(LARGEST_CONTENT)));
        }
      }
    }
  }

  /** Why the text of the page that was read last is not all that a person reads there; or null. */
  @Nullable String whatIsMissing(PDPage page) {
    double area = page.getCropBox().getWidth() * page.getCropBox().getHeight();
    if (letters <= FEW_LETTERS && imageArea > area / 2) {
      return "is a picture with no text, as a scan is";
    }
    return unnamedLetters > letters / 5
        ? "has a font that does not say which letters it draws"
        : null;
  }

  @Override
  protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
    Deadline.current().tick();
    if (getGraphicsStackSize() > MOST_SAVED_STATES) {
      throw new Fault(
          Reason.TOO_LARGE, "a page of the PDF nests deeper than the limit of 10,000 levels");
    }
    boolean drawsImage =
        operator.getName().equals("BI")
            || (operator.getName().equals("Do")
                && !operands.isEmpty()
                && operands.get(0) instanceof COSName name
                && getResources().isImageXObject(name));
    if (drawsImage) {
      Matrix place = getGraphicsState().getCurrentTransformationMatrix();
      imageArea += Math.abs(place.getScalingFactorX() * place.getScalingFactorY());
    }
    super.processOperator(operator, operands);
  }

  @Override
  public void showForm(PDFormXObject form) throws IOException {
    within(form, () -> super.showForm(form));
  }

  @Override
  public void showTransparencyGroup(PDTransparencyGroup form) throws IOException {
    within(form, () -> super.showTransparencyGroup(form));
  }

  private void within(PDFormXObject form, IORunnable drawing) throws IOException {
    if (!openForms.add(form.getCOSObject())) {
      throw new Fault(Reason.BAD_DOCUMENT, "the PDF cannot be read: a part of a page holds itself");
    } else if (++forms > MOST_FORMS) {
      throw new Fault(
          Reason.TOO_LARGE, "a page of the PDF has more than the limit of 50,000 parts");
    }
    try {
      if (checkedForms.add(form.getCOSObject())) {
        checkSize(form);
      }
      drawing.run();
    } finally {
      openForms.remove(form.getCOSObject());
    }
  }

  @Override
  protected void showGlyph(Matrix place, PDFont font, int code, Vector advance) throws IOException {
    if (++letters > MOST_LETTERS) {
      throw new Fault(
          Reason.TOO_LARGE, "a page of the PDF has more than the limit of 100,000 letters");
    }
    unnamedLetters += font.toUnicode(code) == null ? 1 : 0;
    super.showGlyph(place, font, code, advance);
  }

  @Override
  protected void writeString(String word, List<TextPosition> places) {
    if (places.isEmpty() || word.isBlank()) {
      return;
    }
    TextPosition start = places.get(0);
    if (first == null || last == null) {
      first = start;
      firstWord =
          places.stream()
              .takeWhile(place -> !place.getUnicode().isBlank())
              .mapToDouble(TextPosition::getWidthDirAdj)
              .sum();
    } else {
      boolean isCell = Math.abs(start.getXDirAdj() - end(last)) > CELL_GAP * size(start);
      text.append(isCell ? '\t' : ' ');
    }
    text.append(word.strip());
    last = places.get(places.size() - 1);
  }

  @Override
  protected void writeLineSeparator() {
    if (first != null && last != null) {
      lines.add(
          new TextLineBox(
              text.toString(),
              first.getXDirAdj(),
              end(last),
              firstWord,
              size(first),
              size(last),
              last.getUnicode().isBlank(),
              afterBreak));
      afterBreak = false;
    }
    text.setLength(0);
    first = null;
  }

  @Override
  protected void writeParagraphStart() {
    writeLineSeparator();
    afterBreak = true;
  }

  @Override
  protected void writeParagraphEnd() {
    writeParagraphStart();
  }

  private static double end(TextPosition letter) {
    return letter.getXDirAdj() + letter.getWidthDirAdj();
  }

  private static double size(TextPosition letter) {
    return Math.abs(letter.getYScale());
  }
}
