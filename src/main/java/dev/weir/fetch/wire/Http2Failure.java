package dev.weir.fetch.wire;

import io.netty.handler.codec.http2.Http2Error;
import java.io.IOException;
import java.util.Objects;
import java.util.Set;

/** Says that a stream has ended without its response. The message is the subject of a sentence. */
public final class Http2Failure extends IOException {
  /** The codes by which a peer says that HTTP/2 itself does not work between the two. */
  private static final Set<Http2Error> OF_PROTOCOL =
      Set.of(
          Http2Error.PROTOCOL_ERROR,
          Http2Error.FLOW_CONTROL_ERROR,
          Http2Error.SETTINGS_TIMEOUT,
          Http2Error.FRAME_SIZE_ERROR,
          Http2Error.COMPRESSION_ERROR,
          Http2Error.INADEQUATE_SECURITY,
          Http2Error.HTTP_1_1_REQUIRED);

  /** The server promises that it has not acted on the request, so even a POST may go again. */
  public final boolean unprocessed;

  /** HTTP/1.1 may work where this did not. */
  public final boolean ofProtocol;

  private Http2Failure(String message, boolean unprocessed, boolean ofProtocol) {
    super(message);
    this.unprocessed = unprocessed;
    this.ofProtocol = ofProtocol;
  }

  /** The server has sent what HTTP/2 does not allow. */
  static Http2Failure violation() {
    return new Http2Failure("the server broke the rules of HTTP/2", false, true);
  }

  /** The connection ended before the server had answered any request on it. */
  static Http2Failure silence() {
    return new Http2Failure("the connection ended", false, true);
  }

  /**
   * The server has ended the stream with RST_STREAM or GOAWAY. An internal error within a body
   * mostly means that a proxy has lost its upstream, which no other version would mend.
   */
  static Http2Failure reset(long code, boolean beyondGoAway, boolean answered) {
    Http2Error error =
        Objects.requireNonNullElse(Http2Error.valueOf(code), Http2Error.INTERNAL_ERROR);
    boolean refused =
        beyondGoAway || error == Http2Error.REFUSED_STREAM || error == Http2Error.HTTP_1_1_REQUIRED;
    return new Http2Failure(
        "the HTTP/2 stream was reset (" + error + ")",
        refused && !answered,
        OF_PROTOCOL.contains(error) || (error == Http2Error.INTERNAL_ERROR && !answered));
  }
}
