package dev.weir.job;

import dev.weir.fetch.Cookies;
import java.util.ArrayList;
import java.util.List;

/**
 * A record on the crawl topic: some of one task's notes.
 *
 * @param cookies for the pages that the notes lead to
 */
public record Report(Job job, long task, Cookies cookies, List<Note> notes) {
  /** Starts a report, for notes to write themselves to. */
  public static WireOut start(Task task, Cookies cookies) {
    return task.job().write(new WireOut()).number(task.number()).bytes(cookies.toBytes());
  }

  public static Report of(byte[] bytes) {
    WireIn in = new WireIn(bytes);
    Job job = Job.read(in);
    long task = in.number();
    Cookies cookies = Cookies.of(in.bytes());
    List<Note> notes = new ArrayList<>();
    while (in.hasMore()) {
      notes.add(Note.read(in));
    }
    return new Report(job, task, cookies, notes);
  }
}
