package dev.weir.learn.selector;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
  @ParameterizedTest
  @CsvSource({
    "MEANING, price product-title firstHeading mw-parser-output entry__byline searchspring-next isbn13 h2title lblMSRP rechtschreibung",
    "LOOKS, col-md-6 mt-2 text-gray-500 clearfix bold md:flex style12 row",
    "STATE, odd active is-open menu-item-selected",
    "GENERATED, css-1x2y3z sc-bdVaJa post-4711 _3xKf9 DOjaWF kDfGhq Card_title__a1B2c pagination-link_next__NdSsd a8f3c9e1 mwAQ"
  })
  void judgesANameByItsSpelling(Names.Kind kind, String names) {
    assertThat(names.split(" "))
        .allSatisfy(name -> assertThat(Names.kind(name)).as(name).isEqualTo(kind));
  }

  @ParameterizedTest
  @CsvSource({"Card_title__a1B2c, Card_title_", "post-4711, post-", "css-1x2y3z,", "price,"})
  void findsThePartThatAPersonChose(String name, String stem) {
    assertThat(Names.stem(name)).isEqualTo(stem);
  }
}
