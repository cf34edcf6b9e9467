package dev.weir.document.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ByteSearchTest {
  @Test
  void itFindsWhatLastIndexOfFinds() {
    Random random = new Random(7);
    ByteSearch search = new ByteSearch("abc", 'a', 'c');
    for (int round = 0; round < 5000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(60), 0, 7).forEach(i -> text.append("abcABCé".charAt(i)));
      int end = random.nextInt(text.length() + 1);
      assertThat(search.lastBefore(text.toString().getBytes(ISO_8859_1), end))
          .as("%s before %d", text, end)
          .isEqualTo(text.toString().toLowerCase(Locale.ROOT).lastIndexOf("abc", end - 1));
    }
  }
}
