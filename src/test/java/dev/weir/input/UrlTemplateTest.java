package dev.weir.input;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UrlTemplateTest {
  @Test
  void aColumnMayBeTheWholeUrl() {
    assertThat(new UrlTemplate("{link}").fill(name -> " https://example.org/a?b=c%20d"))
        .isEqualTo("https://example.org/a?b=c%20d");
  }

  @Test
  void suchAColumnCannotNameAFile() {
    assertThat(new UrlTemplate("{link}").fill(name -> "file:///home/ann/notes.txt")).isEmpty();
  }
}
