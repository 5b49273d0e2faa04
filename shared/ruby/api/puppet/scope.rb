module Puppet
  module Parser
    class Scope < Stringless::Remote
      include Util::Errors
      include Util::Logging

      ALWAYS_DEFINED = %w[module_name caller_module_name].freeze

      def self.top = @top ||= Stringless::Host.ask(:top_scope)

      def lookupvar(name, _options = nil)
        raise ParseError, "Scope variable name #{name.inspect} is a #{name.class}, not a string" unless String === name

        found = Stringless::Host.ask(:variable, self, name)
        found.empty? ? variable_not_found(name) : Stringless::Host.watch(found.first)
      end
      alias [] lookupvar

      def include?(name) = !Stringless::Host.ask(:variable, self, name).first.nil?
      def exist?(name) = ALWAYS_DEFINED.include?(name.delete_prefix('::')) || !Stringless::Host.ask(:variable, self, name).empty?
      def to_hash(*) = Stringless::Host.ask(:variables, self)

      def setvar(name, value, _options = nil)
        Stringless::Host.call(:assign, self, name, value)
        value
      end
      alias []= setvar

      def call_function(name, arguments, &block)
        Stringless::Host.call(:call_function, self, name.to_s, [*arguments], Pops::Evaluator::PuppetProc.unwrap(block))
      end

      def compiler = Compiler.current
      def catalog = compiler.catalog
      def environment = compiler.environment
      def findresource(type, title = nil) = catalog.resource(type, title)
      def resource = Resource.at(Stringless::Host.ask(:scope_resource, self))
      def find_global_scope = Stringless::Host.ask(:global_scope, self)
      def newscope(_options = nil) = Stringless::Host.ask(:new_scope, self)
      def parent = Stringless::Host.ask(:parent_scope, self)
      def is_topscope? = equal?(Scope.top)
      def is_classscope? = resource.class?
      def is_nodescope? = resource.type == 'Node'
      def parent_module_name = parent&.source&.module_name
      def undef_as(replacement, value) = value.nil? || value == :undef ? replacement : value
      def to_s = "Scope(#{resource})"
      alias inspect to_s

      def lookupdefaults(type)
        Stringless::Host.ask(:resource_defaults, self, type.to_s).to_h { |name, value| [name.to_sym, Resource::Param.new(name.to_sym, value)] }
      end

      def source
        kind, name = { 'Class' => [:hostclass, resource.title], 'Node' => [:node, resource.title] }[resource.type]
        name = is_topscope? ? '' : (name || resource.type).downcase
        Puppet::Resource::Definition.new(kind || :definition, name, Stringless::Host.ask(:scope_module, self))
      end

      def variable_not_found(name, reason = nil)
        return if ALWAYS_DEFINED.include?(name) || name.match?(/\A\d+\z/)

        throw :undefined_variable, reason
      rescue UncaughtThrowError
        message = Stringless::Host.ask(:describe_unknown_variable, self, name)
        raise ArgumentError, message, cause: nil if Puppet[:strict] == :error

        warn_once('undefined_variables', name, message) if Puppet[:strict] == :warning
      end

      private

      def method_missing(method, *arguments)
        name = method[/\Afunction_(.+)/, 1]
        name && Functions.function(name) ? send(method, *arguments) : super
      end
    end
  end
end
