package dev.weir.learn.guess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FieldNamesTest {
  @Test
  void writesNamesThatADatabaseTakes() {
    assertThat(names("unitPrice", "Größe (cm)", "Change %", "#", "2024", "Цена", "'); --"))
        .containsExactly(
            "unit_price", "grosse_cm", "change_percent", "number", "column_2024", "цена", "column");
  }

  @Test
  void avoidsTheColumnsOfAResultAndEachOther() {
    assertThat(names("URL", "link", "id", "a_2", "a", "a"))
        .containsExactly("link", "link_2", "item_id", "a_2", "a", "a_3");
  }

  @Test
  void cutsALongNameAtAWord() {
    assertThat(names("number of people ".repeat(50)))
        .containsExactly("number_of_people_number_of_people_number");
  }

  private static List<String> names(String... words) {
    FieldNames names = new FieldNames();
    return Stream.of(words).map(word -> names.take(List.of(word))).toList();
  }
}
