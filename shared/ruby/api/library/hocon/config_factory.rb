require 'hocon'
