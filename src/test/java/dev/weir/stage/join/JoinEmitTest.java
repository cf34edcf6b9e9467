package dev.weir.stage.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.event.Json;
import dev.weir.event.answer.Result;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.MemoryTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoinEmitTest {
  private static Result row(String text) {
    return new Result(
        "id",
        "u",
        "u",
        200,
        "t",
        Json.object().put("k", 1).put("text", text),
        Json.object(),
        List.of());
  }

  @Test
  void smallItemsWithLargeMatchesLeaveAFewAtATime() {
    List<Job.JoinFile> files = List.of(new Job.JoinFile("", "k"), new Job.JoinFile("rows", "k"));
    Join join =
        new Join(
            new MemoryTable(), new JobKeys(new byte[12]), files, new RecordLimits(20_000, 20_000));
    join.add(1, 0, JoinRows.of(files, 1, row("x".repeat(10_000))));
    IntStream.range(0, 50).forEach(n -> join.add(0, n, JoinRows.of(files, 0, row("" + n))));
    List<Integer> sent = new ArrayList<>();
    while (join.hasMore()) {
      int before = sent.size();
      join.emit((result, fault) -> sent.add(result.value().get("text").asInt()));
      assertThat(sent.size() - before).isBetween(1, 2);
    }
    assertThat(sent).isEqualTo(IntStream.range(0, 50).boxed().toList());
  }
}
