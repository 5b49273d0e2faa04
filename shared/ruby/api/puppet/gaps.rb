module Stringless
  # Our imitation is partial. To reach for a part that it lacks ends the compile, since a NameError could be rescued.
  module Gaps
    # The rest of what Puppet has at its top level. Any other name is a mistake there too.
    PUPPET_CONSTANTS = %i[
      AlreadyImportedError Application CompilableResourceType Concurrent Confine Context Environments
      ErrorWithData Etc FileBucket FileServing Forge Graph HTTP ImportError Indirector LexError LockError Log MetaType
      Network Pal Plugins Relationship Reports Runtime SSL Transaction
    ].freeze
    PUPPET_METHODS = %i[[]= override push_context pop_context runtime run_mode initialize_settings minor_version].freeze
    SCOPE_METHODS = %i[
      bound? class_set defaults define_settings effective_symtable enclosing_scope ephemeral_from
      ephemeral_level get_local_variable has_local_variable? inherited_scope is_default?
      lookuptype new_ephemeral new_match_scope pop_ephemerals push_ephemerals
      transform_and_assert_classnames with_global_scope with_guarded_scope with_local_scope without_ephemeral_scopes
    ].freeze

    # Ruby itself tries these on any object.
    CONVERSIONS = /\A(to_(a|ary|hash|int|io|path|proc|regexp|str|sym)|coerce|marshal_dump|_dump(_data)?)\z/

    module Namespace
      def const_missing(name)
        return const_set(name, Puppet::Anything.stand_in(name)) if Puppet::Type.recording

        self == Puppet && !PUPPET_CONSTANTS.include?(name) ? super : Host.refuse("'#{self}::#{name}'")
      end

      def method_missing(name, *)
        return super if CONVERSIONS.match?(name) || (self == Puppet && !PUPPET_METHODS.include?(name))

        Host.refuse("'#{self}.#{name}'") unless Puppet::Type.recording
      end
    end

    module Instance
      def method_missing(name, *)
        # Puppet lacks these too: they come of passing the wrong kind of value.
        ordinary = [String, Array, Hash].any? { |core| core.method_defined?(name) } && !(Puppet::Resource === self)
        CONVERSIONS.match?(name) || ordinary ? super : Host.refuse("'#{self.class}##{name}'")
      end
    end

    def self.guard(namespace)
      namespace.extend(Namespace) unless Class === namespace
      namespace.constants(false).each do |name|
        inner = namespace.const_get(name)
        guard(inner) if inner.instance_of?(Module) && inner.name == "#{namespace}::#{name}"
      end
    end

    guard(Puppet)
    guard(SemanticPuppet)
    [
      Puppet::Resource, Puppet::Node, Puppet::Node::Facts, Puppet::Node::Environment, Puppet::Module, Puppet::Util::Log
    ].each { |owner| owner.extend(Namespace) }
    [
      HostIterator, OrderedValue, SemanticPuppet::VersionRange, Puppet::Pops::Types::PAnyType,
      Puppet::Pops::Types::Iterable, Puppet::Settings, Puppet::Module, Puppet::Node, Puppet::Node::Environment,
      Puppet::Resource, Puppet::Resource::Catalog, Puppet::Resource::Type, Puppet::Resource::TypeCollection,
      Puppet::Parser::Compiler, Puppet::Pops::Loader::Loader, Puppet::Pops::Evaluator::PuppetProc
    ].each { |owner| owner.include(Instance) }
    Stringless.forbid(Puppet::Parser::Scope, "'Scope#%s'", SCOPE_METHODS)
  end
end
