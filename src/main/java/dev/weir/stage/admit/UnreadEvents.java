package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Control;
import dev.weir.event.Event;
import dev.weir.stage.job.progress.BatchChange;
import java.nio.charset.StandardCharsets;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells a client what a service will make of the inputs that it has yet to read. */
public final class UnreadEvents {
  private UnreadEvents() {}

  /** A test that is far quicker than {@link #foresee}, and passes every input with this id. */
  public static Predicate<Admission.Input> mayName(String id) {
    String bytes = new String(id.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    // JSON can spell a number in other ways, and any text with escapes.
    boolean numeric = id.matches("-?\\d+");
    return input -> {
      String value =
          input.value() == null ? "" : new String(input.value(), StandardCharsets.ISO_8859_1);
      return numeric
          || value.contains(bytes)
          || value.indexOf('\\') >= 0
          || id.equals(Admission.keyText(input.key()));
    };
  }

  /** What the input will do to its batch; null if it has none. */
  public static @Nullable BatchChange foresee(Admission.Input input) {
    BatchChange change = new BatchChange();
    change.from = input.timestamp();
    change.to = input.timestamp();
    String id = Admission.keyText(input.key());
    try {
      ObjectNode json = Event.read(input.value());
      String given = Event.id(json, "id");
      id = given != null ? given : id;
      Control control = Control.parse(json);
      if (control != null && !control.ofHost()) {
        change.batch = control.subject();
        Controls.note(control, input.partition(), change);
        return change;
      } else if (Control.isOne(json)) {
        return null;
      }
    } catch (RuntimeException | StackOverflowError e) {
      // It will be refused, which is an answer too.
    }
    if (id == null) {
      return null;
    }
    change.batch = id;
    Admission.noteEvent(input, true, change);
    return change;
  }
}
