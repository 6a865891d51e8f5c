#include "lib/view/server.h"

#include <Poco/Net/HTTPRequestHandler.h>
#include <Poco/Net/HTTPRequestHandlerFactory.h>
#include <Poco/Net/HTTPServer.h>
#include <Poco/Net/HTTPServerRequest.h>
#include <Poco/Net/HTTPServerResponse.h>
#include <Poco/Net/NetException.h>
#include <fmt/core.h>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/base/uri.h"
#include "lib/view/distances.h"

namespace packer {
namespace {

namespace net = Poco::Net;
using HttpStatus = net::HTTPResponse::HTTPStatus;

constexpr const char* loopback = "127.0.0.1";
constexpr int64_t largest_post = int64_t{1} << 30;

// The page reaches nothing but this server, and no other page may frame it.
constexpr const char* content_policy =
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' blob: data:; "
    "img-src 'self' blob: data:; worker-src 'self' blob:; frame-ancestors 'none'";

struct Answer {
    Resource resource;
    HttpStatus status = HttpStatus::HTTP_OK;
};

Answer refusal(HttpStatus status, const std::string& problem) {
    return {json_resource({{"problem", problem}}), status};
}

// A site can point a name of its own at this machine, or post from its own page. The port may be a forwarded one.
bool is_from_our_page(const net::HTTPServerRequest& request) {
    const std::string none, host = request.get("Host", none), own_origin = "http://" + host;
    const std::string name = lower_case(host.substr(0, host.rfind(':')));
    return (name == loopback || name == "localhost") && request.get("Origin", own_origin) == own_origin;
}

Answer answer_post(net::HTTPServerRequest& request, const std::string& path, const std::string& query) {
    const int64_t size = request.getContentLength64();
    if (size < 0) return refusal(HttpStatus::HTTP_LENGTH_REQUIRED, "the request has no length");
    if (size > largest_post) return refusal(HttpStatus::HTTP_REQUEST_ENTITY_TOO_LARGE, "it is over 1 GB");
    try {
        Bytes body(static_cast<size_t>(size));
        if (!request.stream().read(reinterpret_cast<char*>(body.data()), size)) throw Error("the request is cut short");
        if (path == "/distances") return {binary_resource(measure_distances(body))};
        return {json_resource(describe_packed(to_utf8(percent_decoded(query)), body))};
    } catch (const std::exception& error) {
        return refusal(HttpStatus::HTTP_UNPROCESSABLE_ENTITY, error.what());
    }
}

Answer answer_request(net::HTTPServerRequest& request, const Showroom& showroom) {
    if (!is_from_our_page(request)) return refusal(HttpStatus::HTTP_FORBIDDEN, "open the address that packer printed");
    const std::string &target = request.getURI(), &method = request.getMethod();
    const size_t mark = std::min(target.find('?'), target.size());
    const std::string path = percent_decoded(target.substr(0, mark));
    if (method == "POST" && (path == "/inspect" || path == "/distances"))
        return answer_post(request, path, target.substr(std::min(mark + 1, target.size())));
    if (method != "GET" && method != "HEAD") return refusal(HttpStatus::HTTP_METHOD_NOT_ALLOWED, "it only shows files");
    const std::optional<Resource> resource = showroom.find(path);
    return resource ? Answer{*resource} : refusal(HttpStatus::HTTP_NOT_FOUND, "no such file is on show");
}

class ViewHandler : public net::HTTPRequestHandler {
public:
    explicit ViewHandler(const Showroom& showroom) : showroom_(showroom) {}

    void handleRequest(net::HTTPServerRequest& request, net::HTTPServerResponse& response) override {
        const Answer answer = answer_request(request, showroom_);
        response.setStatusAndReason(answer.status);
        response.setContentType(answer.resource.media_type);
        response.set("Cache-Control", "no-store");
        response.set("Content-Security-Policy", content_policy);
        response.set("Cross-Origin-Resource-Policy", "same-origin");
        response.set("X-Content-Type-Options", "nosniff");
        if (answer.status == HttpStatus::HTTP_METHOD_NOT_ALLOWED) response.set("Allow", "GET, HEAD");
        response.sendBuffer(answer.resource.bytes->data(), answer.resource.bytes->size());
    }

private:
    const Showroom& showroom_;
};

class ViewHandlers : public net::HTTPRequestHandlerFactory {
public:
    explicit ViewHandlers(const Showroom& showroom) : showroom_(showroom) {}

    net::HTTPRequestHandler* createRequestHandler(const net::HTTPServerRequest&) override {
        return new ViewHandler(showroom_);
    }

private:
    const Showroom& showroom_;
};

net::ServerSocket listen_on(uint16_t port) {
    // A restarted server needs this to get its port back at once. On Windows it would share one that is in use.
    const bool reuse_address = POCO_OS != POCO_OS_WINDOWS_NT;
    try {
        net::ServerSocket socket;
        socket.bind(net::SocketAddress(loopback, port), reuse_address, false);
        socket.listen();
        return socket;
    } catch (const Poco::Exception& error) {
        const std::string cause = error.code() == POCO_EADDRINUSE ? "is in use, perhaps by another `packer view`"
                                                                  : "cannot be used (" + error.displayText() + ")";
        throw Error(fmt::format("port {} {}. Give another with --port, or --port 0 for any that is free", port, cause));
    }
}

net::HTTPServerParams::Ptr server_settings() {
    net::HTTPServerParams::Ptr settings = new net::HTTPServerParams;
    settings->setKeepAlive(false);  // an idle connection would hold one of the few threads
    return settings;
}

}  // namespace

struct ViewServer::Running : net::HTTPServer {
    using HTTPServer::HTTPServer;
};

ViewServer::ViewServer(const Showroom& showroom, uint16_t port) {
    const net::ServerSocket socket = listen_on(port);
    running_ = std::make_unique<Running>(Poco::makeShared<ViewHandlers>(showroom), socket, server_settings());
    running_->start();
}

ViewServer::~ViewServer() { running_->stopAll(true); }

std::string ViewServer::address() const { return fmt::format("http://{}:{}/", loopback, running_->port()); }

}  // namespace packer
