#include <utility>

#include "lib/base/error.h"
#include "lib/import/assimp/parts.h"
#include "lib/import/assimp/properties.h"
#include "lib/import/common/input_limits.h"
#include "lib/scene/hierarchy.h"

namespace packer::assimp {
namespace {

int add_node(Conversion& conversion, NodeChain chain, int parent, std::string extras) {
    const int index = int(conversion.scene.nodes.size());
    if (!limits::nodes.allows(index + 1)) throw Error(limits::nodes.cause());
    Node node{.name = text_from(chain.node->mName), .parent = parent, .extras = std::move(extras)};
    Mat4 matrix{1};
    for (const aiNode* helper : chain.helpers) {
        matrix *= local_matrix(*helper);
        conversion.node_by_name.try_emplace(text_from(helper->mName), index);
    }
    set_local_matrix(node, matrix * local_matrix(*chain.node));
    conversion.node_by_name.try_emplace(node.name, index);
    conversion.scene.nodes.push_back(std::move(node));
    conversion.chains.push_back(std::move(chain));
    return index;
}

}  // namespace

std::string_view helper_kind(const aiNode& node) {
    constexpr std::string_view mark = "_$AssimpFbx$_";
    const std::string_view name = node.mName.C_Str();
    const size_t at = name.rfind(mark);
    return at == std::string_view::npos ? "" : name.substr(at + mark.size());
}

void convert_nodes(Conversion& conversion) {
    struct Pending {
        NodeChain chain;
        int parent;
    };
    NodeProperties properties(conversion.source);
    for (std::vector<Pending> stack{{{.node = conversion.input.mRootNode}, -1}}; !stack.empty();) {
        auto [chain, parent] = std::move(stack.back());
        stack.pop_back();
        const aiNode& node = *chain.node;
        const std::string_view kind = helper_kind(node);
        if (kind.empty()) {
            parent = add_node(conversion, std::exchange(chain, {}), parent, properties.extras_of(node.mMetaData));
        } else if (!kind.starts_with("Geometric")) {
            chain.helpers.push_back(&node);
        } else if (!kind.ends_with("Inverse")) {  // the inverses only shield the children
            chain.geometric *= local_matrix(node);
        }
        for (unsigned child = node.mNumChildren; child-- > 0;) {
            chain.node = node.mChildren[child];
            if (chain.node) stack.push_back({chain, parent});
        }
    }
}

}  // namespace packer::assimp
