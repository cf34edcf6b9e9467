package dev.weir.document.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Random;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

class XmlRepairTest {
  private static final String[] SCRAPS =
      "<a>|</a>|<b c='|<b c=\"|'/>|\"/>|<![CDATA[|]]>|]|<!--|-->|-|<?p |?>|&|&amp;|&#65;|&#x|&e;|;|<|>|'|\"|x| |é|😀|\1|/|["
          .split("\\|");

  private final Random random = new Random(Long.getLong("weir.seed", 14));

  /** The JDK's parser says what is sound. */
  @Test
  void aSoundDocumentIsNeverChangedHoweverItArrives() throws Exception {
    DocumentBuilder strict = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder();
    strict.setErrorHandler(new DefaultHandler());
    int sound = 0;
    for (int round = 0; round < 40 * Integer.getInteger("weir.rounds", 500); round++) {
      StringBuilder xml =
          new StringBuilder(
              round % 2 == 0 ? "<r>" : "<!DOCTYPE r [<!-- ' --><!ENTITY e '<i>&amp;]></i>'>]><r>");
      random.ints(random.nextInt(7), 0, SCRAPS.length).forEach(i -> xml.append(SCRAPS[i]));
      String text = xml.append("</r><!-- & -->").toString();
      String mended = mend(text, 8192);
      assertThat(mend(text, 1 + random.nextInt(3))).as(text).isEqualTo(mended);
      try {
        strict.parse(new InputSource(new StringReader(text)));
      } catch (SAXException broken) {
        continue;
      }
      sound++;
      assertThat(mended).isEqualTo(text);
    }
    assertThat(sound).isGreaterThan(1000);
  }

  private static String mend(String xml, int piece) throws IOException {
    Reader pieces =
        new StringReader(xml) {
          @Override
          public int read(char[] into, int offset, int length) throws IOException {
            return super.read(into, offset, Math.min(length, piece));
          }
        };
    StringWriter out = new StringWriter();
    new XmlRepair(pieces).transferTo(out);
    return out.toString();
  }
}
