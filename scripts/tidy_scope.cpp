// A plugin that keeps clang-tidy from searching system headers. It would spend most of its time there, and then drop
// what it found. Checks still follow the project's calls and types into those headers.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

void collect(const clang::DeclContext& parent, const clang::SourceManager& sources, std::vector<clang::Decl*>& scope) {
    for (clang::Decl* declaration : parent.decls()) {
        // bugprone-forward-declaration-namespace compares the project's classes with the system's.
        const bool plain_class = declaration->getKind() == clang::Decl::CXXRecord;
        if (plain_class || !sources.isInSystemHeader(declaration->getLocation())) {
            scope.push_back(declaration);
        } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
            collect(*llvm::cast<clang::DeclContext>(declaration), sources, scope);
        }
    }
}

struct NarrowScope : clang::ASTConsumer {
    void HandleTranslationUnit(clang::ASTContext& context) override {
        std::vector<clang::Decl*> scope;
        collect(*context.getTranslationUnitDecl(), context.getSourceManager(), scope);
        context.setTraversalScope(scope);
    }
};

struct Plugin : clang::PluginASTAction {
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&, llvm::StringRef) override {
        return std::make_unique<NarrowScope>();
    }
    bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override { return true; }
    ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<Plugin> registered("tidy-scope", "Leaves system headers unsearched");

}  // namespace
