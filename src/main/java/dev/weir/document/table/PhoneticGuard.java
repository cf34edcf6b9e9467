package dev.weir.document.table;

import dev.weir.event.Fault;
import dev.weir.event.Reason;
import java.io.OutputStream;

/**
 * Takes a sheet's XML, and refuses it if a cell holds a phonetic guide (furigana). The library
 * leaves the guides out of shared texts, but would append those in a sheet to the cell's text.
 */
final class PhoneticGuard extends OutputStream {
  /** How the guide's end tag ends, after its slash or its prefix. */
  private static final int TAG_END = 'r' << 24 | 'P' << 16 | 'h' << 8 | '>';

  private int lastFour;

  @Override
  public void write(int next) {
    int before = lastFour >>> 24;
    lastFour = lastFour << 8 | (next & 0xff);
    if (lastFour == TAG_END && (before == '/' || before == ':')) {
      throw new Fault(
          Reason.BAD_DOCUMENT,
          "the workbook has phonetic guides in inline texts; save it again with Excel or"
              + " LibreOffice");
    }
  }
}
