package dev.weir.output.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.output.OutputsTest;
import dev.weir.recipe.query.Query;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedFieldsTest {
  private final Tally tally = new Tally();

  private List<String> faults(String query, String value, int results) {
    ExpectedFields expected =
        new ExpectedFields(List.of(Query.of(new String(OutputsTest.json(query), UTF_8))));
    for (int i = 0; i < results; i++) {
      expected.count(OutputsTest.json("{'keep':{'k':null},'value':" + value + "}"), tally);
    }
    return expected.faults(tally, List.of()).stream().map(line -> line.split(" ", -1)[0]).toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          '//b'                                                  | null            | f
          '//b'                                                  | 0               |
          '//b'                                                  | false           |
          {'css':'b','required':false}                           | null            |
          ['//b',{'css':'i','required':false}]                   | null            |
          {'css':'b','all':true,'attr':'x'}                      | [null,'']       | f
          {'css':'a','follow':{'css':'b','required':false}}      | null            |
          {'fields':{'x':'//b','y':'//i'}}                       | {'x':1,'y':null}| f.y
          {'fields':{'x':'//b','y':'//i'}}                       | {'x':'','y':''} | f
          {'css':'a','all':true,'follow':{'fields':{'x':'//b','y':'//i'}}} | [{'x':1,'y':[]}] | f.y
          """)
  void aFieldMustMatchOnceUnlessItIsOptional(String field, String value, String named) {
    assertThat(faults("{'fields':{'a':'//a','f':" + field + "}}", "{'a':1,'f':" + value + "}", 10))
        .isEqualTo(named == null ? List.of() : List.of(named));
  }

  @Test
  void fewResultsProveNothingAndOneMatchCountsAfterResuming() {
    String query = "{'fields':{'a':'//a'}}";
    assertThat(faults(query, "{'a':null}", 9)).isEmpty();
    assertThat(faults(query, "{'a':null}", 1)).containsExactly("a");
    assertThat(faults(query, "{'a':1}", 1)).isEmpty();
    assertThat(faults(query, "{'a':null}", 20)).isEmpty();
  }

  @Test
  void keptValuesCountButFieldsThatAStepRemovedDoNot() {
    String query = "{'css':'a','each':true,'keep':{'k':'@k'},'follow':{'fields':{'a':'//a'}}}";
    assertThat(faults(query, "{'renamed':1}", 10)).containsExactly("keep.k");
  }
}
