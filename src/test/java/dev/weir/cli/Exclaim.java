package dev.weir.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.step.Step;
import java.util.concurrent.CountDownLatch;

/** The step of {@link KilledRun}, which never ends in the run that is killed. */
public final class Exclaim implements Step {
  @Override
  public JsonNode apply(String id, JsonNode value) throws InterruptedException {
    new CountDownLatch(System.getenv("STALL") == null ? 0 : 1).await();
    return TextNode.valueOf(value.asText() + "!");
  }
}
