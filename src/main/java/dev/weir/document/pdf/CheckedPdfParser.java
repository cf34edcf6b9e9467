package dev.weir.document.pdf;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.limit.Deadline;
import dev.weir.limit.MemoryBudget;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSObject;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.filter.FilterFactory;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.pdfparser.PDFParser;

/**
 * PDFBox's parser, with a check of each stream before its use. The library would unpack any amount
 * into memory, and passes over damage in silence.
 */
final class CheckedPdfParser extends PDFParser {
  private static final int LARGEST_STREAM =
      (int) Math.min(256L << 20, MemoryBudget.TREES.bytes() / 4);

  private static final int ZLIB_HEADER = 2;
  private static final int FLUSHED = 0xFFFF;

  CheckedPdfParser(byte[] bytes) throws IOException {
    super(new RandomAccessReadBuffer(bytes));
  }

  @Override
  public COSBase dereferenceCOSObject(COSObject reference) {
    Deadline.current().tick();
    try {
      COSBase object = super.dereferenceCOSObject(reference);
      // Images are never decoded.
      if (object instanceof COSStream stream
          && !COSName.IMAGE.equals(stream.getCOSName(COSName.SUBTYPE))) {
        check(stream);
      }
      return object;
    } catch (IOException e) {
      throw PdfDocument.broken(e);
    }
  }

  /** The table of objects is used before any reference is followed. */
  @Override
  protected COSStream parseCOSStream(COSDictionary entries) throws IOException {
    COSStream stream = super.parseCOSStream(entries);
    if (entries.containsKey(COSName.W)) {
      check(stream);
    }
    return stream;
  }

  private static void check(COSStream stream) throws IOException {
    COSBase named = stream.getFilters();
    List<? extends COSBase> filters =
        named instanceof COSArray list ? list.toList() : named == null ? List.of() : List.of(named);
    try (InputStream raw = stream.createRawInputStream()) {
      InputStream in = raw;
      for (int i = 0; i < filters.size() && filters.get(i) instanceof COSName filter; i++) {
        ByteArrayOutputStream decoded = new ByteArrayOutputStream();
        OutputStream kept = i < filters.size() - 1 ? decoded : OutputStream.nullOutputStream();
        OutputStream out =
            new ThresholdingOutputStream(
                LARGEST_STREAM,
                full -> {
                  throw tooLarge();
                },
                limit -> kept);
        if (filter.equals(COSName.FLATE_DECODE)
            || filter.equals(COSName.FLATE_DECODE_ABBREVIATION)) {
          inflate(in.readAllBytes(), out);
        } else {
          FilterFactory.INSTANCE.getFilter(filter).decode(in, out, stream, i);
        }
        in = new ByteArrayInputStream(decoded.toByteArray());
      }
    }
  }

  private static void inflate(byte[] packed, OutputStream out) throws IOException {
    try (InputStream inflating = new InflaterInputStream(new ByteArrayInputStream(packed))) {
      inflating.transferTo(out);
    } catch (EOFException e) {
      if (!lacksOnlyItsEnd(packed)) {
        throw new IOException("a part of it is cut short", e);
      }
    }
  }

  /**
   * Many programs leave out the checksum, some only flush the last block, and some write empty
   * streams.
   */
  private static boolean lacksOnlyItsEnd(byte[] packed) {
    int end = packed.length;
    if (end <= ZLIB_HEADER || (end > 4 && ByteBuffer.wrap(packed).getInt(end - 4) == FLUSHED)) {
      return true;
    }
    Inflater bare = new Inflater(true);
    try {
      new InflaterInputStream(new ByteArrayInputStream(packed, ZLIB_HEADER, end), bare)
          .transferTo(OutputStream.nullOutputStream());
      return true;
    } catch (IOException cutShort) {
      return false;
    } finally {
      bare.end();
    }
  }

  private static Fault tooLarge() {
    return new Fault(
        Reason.TOO_LARGE,
        "a part of the PDF unpacks to more than the limit of " + Units.showSize(LARGEST_STREAM));
  }
}
