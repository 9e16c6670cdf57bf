package dev.mooring.server;

import dev.mooring.spi.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each request past the guards to its route, and sends the reply. */
final class Dispatcher extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);

  private final Router router;
  private final Gatekeeper gatekeeper;
  private final Admission admission;
  private final ServerMetrics metrics;
  private final Failures failures;

  Dispatcher(
      Router router,
      Gatekeeper gatekeeper,
      Admission admission,
      ServerMetrics metrics,
      Settings settings) {
    this.router = router;
    this.gatekeeper = gatekeeper;
    this.admission = admission;
    this.metrics = metrics;
    this.failures = new Failures(settings);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    long began = System.nanoTime();
    // A commit may take longer than a connection may idle.
    request.addIdleTimeoutListener(timeout -> false);
    // The ticket outlasts the reply, so that a server which stops has sent it.
    try (Admission.Ticket ticket = admission.newTicket()) {
      Router.@Nullable Route route = null;
      Reply.Rendered reply;
      try {
        gatekeeper.checkNoWebPage(request);
        Router.Match match = router.match(request);
        route = match.route();
        gatekeeper.check(request, route.needs());
        reply = failures.render(answer(new Call(request, match, ticket), route, ticket));
      } catch (Throwable failure) {
        reply = failures.render(failures.replyTo(failure, route != null && route.writes()));
      }
      ticket.leaveQueue();
      metrics.answered(route, reply.status(), Duration.ofNanos(System.nanoTime() - began));
      send(reply, request, response);
      callback.succeeded();
    } catch (IOException clientLeft) {
      LOG.debug("Cannot send a reply", clientLeft);
      callback.failed(new EofException(clientLeft));
    }
    return true;
  }

  private Reply answer(Call call, Router.Route route, Admission.Ticket ticket) {
    if (route.needs() == Right.NONE) {
      admission.checkRunning();
    } else {
      ticket.enter(route.writes(), route.writes() ? call.nameInPath() : Optional.empty());
    }
    return route.action().apply(call);
  }

  /** For a request so malformed that Jetty refuses it itself. */
  static boolean answerForJetty(Request request, Response response, Callback callback) {
    int status = response.getStatus();
    Object message = request.getAttribute(ErrorHandler.ERROR_MESSAGE);
    Reply.Rendered reply =
        Reply.error(
                status,
                status < 500 ? "BadRequestException" : "ServiceFailureException",
                status < 500 && message != null
                    ? message.toString()
                    : HttpStatus.getMessage(status))
            .render();
    putHead(reply, response);
    response.write(true, reply.body(), callback);
    return true;
  }

  private static void send(Reply.Rendered reply, Request request, Response response)
      throws IOException {
    putHead(reply, response);
    if (!request.consumeAvailable()) {
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
    }
    Content.Sink.write(response, true, reply.body());
  }

  private static void putHead(Reply.Rendered reply, Response response) {
    response.setStatus(reply.status());
    response.getHeaders().put("X-Content-Type-Options", "nosniff");
    reply.headers().forEach(response.getHeaders()::put);
  }
}
